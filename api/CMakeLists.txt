# libnuthatch.so, and the program in which it parses. That lies in nuthatch/ beside it, built or installed.

add_executable(nuthatch_parser main.cc)
target_link_libraries(nuthatch_parser PRIVATE nuthatch_crawler)
set_target_properties(nuthatch_parser PROPERTIES
  OUTPUT_NAME nutch-parser
  INSTALL_RPATH $ORIGIN
  BUILD_WITH_INSTALL_RPATH ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/nuthatch)

# The list of removed pages is all that it needs of shard/.
add_library(nuthatch_segments SHARED c_interface.cc reader.cc robots_txt.cc writer.cc ../shard/removals.cc)
add_library(Nuthatch::segments ALIAS nuthatch_segments)
add_dependencies(nuthatch_segments nuthatch_parser)
target_include_directories(nuthatch_segments
  INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(nuthatch_segments INTERFACE cxx_std_17)
target_link_libraries(nuthatch_segments PRIVATE nuthatch_crawler)
# A RUNPATH would hide the host program's RPATH from us but not from libcurl, and so mix two OpenSSLs.
target_link_options(nuthatch_segments PRIVATE LINKER:--disable-new-dtags
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exported.map)
set_target_properties(nuthatch_segments PROPERTIES
  OUTPUT_NAME nuthatch
  EXPORT_NAME segments
  INSTALL_RPATH $ORIGIN/nuthatch
  BUILD_WITH_INSTALL_RPATH ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exported.map)

configure_file(nuthatch.pc.in nuthatch.pc @ONLY)
install(TARGETS nuthatch_segments EXPORT NuthatchTargets DESTINATION lib)
install(TARGETS nuthatch_parser DESTINATION lib/nuthatch)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nuthatch.pc DESTINATION lib/pkgconfig)
