nuthatch_folder(mapreduce USES segment)

nuthatch_embed(hadoop/shim shim_files.inc)
set_source_files_properties(hadoop/submitter.cc PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
