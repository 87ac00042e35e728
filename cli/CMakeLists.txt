nuthatch_folder(cli USES base segment mapreduce crawler shard indexer archive searcher rpc deploy)
include(settings/property_names.cmake)

add_executable(nutch main.cc)
add_executable(Nuthatch::nutch ALIAS nutch)
# The C library's allocator takes a sixth of a search node's time. Sanitizers bring their own.
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND NOT NUTHATCH_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(nutch PRIVATE ${MIMALLOC})
endif()
# As shared libraries, these would cost each command 3 ms of looking up symbols.
foreach(name capnp-rpc capnp kj-http kj-tls kj-async kj)
  find_library(STATIC_${name} lib${name}.a HINTS ${capnp_LIBRARY_DIRS})
  list(APPEND capnp_archives ${STATIC_${name}})
endforeach()
if(NOT capnp_archives MATCHES "NOTFOUND" AND NOT NUTHATCH_SANITIZE)
  target_link_libraries(nutch PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${capnp_archives}>")
endif()
if(NUTHATCH_SANITIZE STREQUAL "thread")
  target_sources(nutch PRIVATE ../tests/sanitizers/kj_mutex.cc)
endif()
target_link_libraries(nutch PRIVATE nuthatch_cli)
add_dependencies(nutch nuthatch_segments)  # So that building `nutch` alone is enough for an install.
install(TARGETS nutch EXPORT NuthatchTargets)
