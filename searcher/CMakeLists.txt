nuthatch_folder(searcher USES base shard PACKAGES icu-uc libhwy)
