find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

nuthatch_folder(archive
  USES base segment mapreduce crawler shard
  PACKAGES libcrypto libdeflate libzstd zlib
  LINKS Boost::json)
