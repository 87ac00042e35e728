find_program(CAPNP capnp REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
pkg_check_modules(capnp REQUIRED IMPORTED_TARGET GLOBAL capnp-rpc kj-tls openssl)

set(schemas ${CMAKE_CURRENT_SOURCE_DIR}/schema/search_v1.capnp ${CMAKE_CURRENT_SOURCE_DIR}/schema/node_v1.capnp)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/search_v1.capnp.c++ ${generated}/search_v1.capnp.h
         ${generated}/node_v1.capnp.c++ ${generated}/node_v1.capnp.h
  COMMAND ${CAPNP} compile --output=c++:${generated} --src-prefix=${CMAKE_CURRENT_SOURCE_DIR}/schema ${schemas}
  DEPENDS ${schemas})
add_custom_target(rpc_schemas DEPENDS ${generated}/search_v1.capnp.h)

# The installed client library. It needs nothing else of ours.
file(GLOB client_sources CONFIGURE_DEPENDS client/*.cc)
add_library(nuthatch_client STATIC ${client_sources} ${generated}/search_v1.capnp.c++)
add_library(Nuthatch::client ALIAS nuthatch_client)
add_dependencies(nuthatch_client rpc_schemas)
target_compile_features(nuthatch_client INTERFACE cxx_std_20)
set_target_properties(nuthatch_client PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(nuthatch_client PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(nuthatch_client SYSTEM PUBLIC ${generated})
target_link_libraries(nuthatch_client PUBLIC PkgConfig::capnp Threads::Threads)

if(capnp_capnp-rpc_VERSION VERSION_LESS 1)
  target_compile_options(nuthatch_client PUBLIC --include=${CMAKE_CURRENT_SOURCE_DIR}/client/kj_comparisons.h)
endif()
# g++ cannot follow kj::Maybe's flag, and takes each value in a promise for uninitialised.
target_compile_options(nuthatch_client PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

nuthatch_folder(rpc USES base shard searcher client LINKS Boost::json)
target_sources(nuthatch_rpc PRIVATE ${generated}/node_v1.capnp.c++)

configure_file(client/nuthatch-client.pc.in nuthatch-client.pc @ONLY)
install(TARGETS nuthatch_client DESTINATION lib)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nuthatch-client.pc DESTINATION lib/pkgconfig)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include)
install(FILES ${schemas} DESTINATION share/nuthatch)
