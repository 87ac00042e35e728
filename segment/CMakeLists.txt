nuthatch_folder(segment USES base PACKAGES icu-uc libdeflate liblz4 libzstd snappy)
