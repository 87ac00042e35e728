find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_library(STEMMER_LIBRARY stemmer REQUIRED)

nuthatch_folder(shard
  USES base
  PACKAGES icu-uc libdeflate libhwy liblz4 libxxhash zlib
  LINKS Boost::json ${STEMMER_LIBRARY})
set_source_files_properties(lucene/bit_packing.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # It includes itself.
