# A project of its own, for clang: only the parsers' sources, with libFuzzer, ASan and UBSan.
cmake_minimum_required(VERSION 4.4)
project(NuthatchFuzz LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
include(${root}/cmake/toolchain.cmake)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(fmt REQUIRED)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET
  expat icu-i18n icu-uc libbrotlidec libcurl libdeflate libhwy liblz4 libpsl libxxhash libzstd snappy zlib)

set(patterns
  archive/read/*
  base/* base/hdfs/* base/sort/record_stream
  crawler/db/seeds crawler/hosts/host_settings crawler/robots/robots_* crawler/sitemap/sitemap_reader
  crawler/parse/charset crawler/parse/encoding crawler/parse/expansion
  crawler/parse/media_type crawler/parse/tag_scanner
  crawler/url/host crawler/url/resolve crawler/url/url crawler/url/wildcard
  searcher/syntax/*
  segment/hadoop/* segment/records/* segment/table
  shard/* shard/analysis/* shard/lucene/*
  tests/fuzz/targets/*)
list(TRANSFORM patterns REPLACE ".+" "${root}/\\0.cc")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
list(FILTER sources EXCLUDE REGEX "lucene/.*_writer\\.cc$|/process_group|/child_process")
set_source_files_properties(${root}/base/version.cc PROPERTIES COMPILE_DEFINITIONS NUTHATCH_VERSION="fuzz")

set_source_files_properties(${root}/base/file.cc PROPERTIES
  COMPILE_DEFINITIONS "mmap=MapToHeap;munmap=UnmapFromHeap;madvise=IgnoreAdvice")

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(fuzzer entry.cc ${sources})
target_include_directories(fuzzer PRIVATE ${root} ${root}/include)
target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
set_source_files_properties(${root}/shard/lucene/bit_packing.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(fuzzer PRIVATE ${sanitizers} -O1 -gline-tables-only -ffunction-sections -w)
# What no target calls may go on naming sources that are left out.
target_link_options(fuzzer PRIVATE ${sanitizers} LINKER:--gc-sections)
target_link_libraries(fuzzer PRIVATE PkgConfig::packages fmt::fmt-header-only Boost::json stemmer)
