pkg_check_modules(kj_http REQUIRED IMPORTED_TARGET GLOBAL kj-http)
nuthatch_folder(deploy USES base segment shard searcher rpc LINKS PkgConfig::kj_http)

nuthatch_embed(web web_assets.inc)

install(DIRECTORY systemd/ DESTINATION lib/systemd/system)
