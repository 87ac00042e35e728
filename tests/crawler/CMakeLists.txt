find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
target_link_libraries(crawler_test PRIVATE Boost::json PkgConfig::crawler_packages)
