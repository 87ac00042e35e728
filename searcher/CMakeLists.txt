nuthatch_folder(searcher USES base shard PACKAGES icu-uc libhwy)
set_source_files_properties(engine/lanes.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # It includes itself.
