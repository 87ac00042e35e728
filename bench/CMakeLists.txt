# Programs that the benchmarks run. bench/run builds them.

pkg_check_modules(bench_gumbo REQUIRED IMPORTED_TARGET gumbo)
add_executable(gumbo_parse crawl/gumbo_parse.cc)
target_link_libraries(gumbo_parse PRIVATE nuthatch_base PkgConfig::bench_gumbo)

add_executable(engine_peer search/engine_peer.cc)
target_link_libraries(engine_peer PRIVATE nuthatch_searcher)

add_executable(pretend_fetch crawldb/pretend_fetch.cc)
target_link_libraries(pretend_fetch PRIVATE nuthatch_segment)

add_executable(segments_cpp doors/segments_cpp.cc)
target_link_libraries(segments_cpp PRIVATE Nuthatch::segments)

add_executable(segments_c doors/segments_c.c)
target_link_libraries(segments_c PRIVATE Nuthatch::segments)

add_executable(rpc_client doors/rpc_client.cc)
target_link_libraries(rpc_client PRIVATE Nuthatch::client)

add_custom_target(bench_programs DEPENDS nutch segments_cpp segments_c rpc_client gumbo_parse engine_peer pretend_fetch)
