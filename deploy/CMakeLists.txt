pkg_check_modules(kj_http REQUIRED IMPORTED_TARGET GLOBAL kj-http)
nuthatch_folder(deploy USES base segment shard searcher rpc LINKS PkgConfig::kj_http)

# The files of web/ go into the binary, as the table that front/assets.cc includes.
file(GLOB assets CONFIGURE_DEPENDS web/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(table "")
foreach(asset IN LISTS assets)
  cmake_path(GET asset FILENAME name)
  file(READ ${asset} text)
  string(APPEND table "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/web_assets.inc "${table}")
file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/web_assets.inc ${PROJECT_BINARY_DIR}/generated/web_assets.inc ONLY_IF_DIFFERENT)

install(DIRECTORY systemd/ DESTINATION lib/systemd/system)
