find_package(fmt REQUIRED GLOBAL)
nuthatch_folder(base PACKAGES expat)
target_link_libraries(nuthatch_base PUBLIC fmt::fmt Threads::Threads)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS NUTHATCH_VERSION="${PROJECT_VERSION}")
