# cmake -S . -B build && cmake --build build
#
# Uses the installed Nuthatch, or with -DNUTHATCH_GIT=URL fetches and builds it.

cmake_minimum_required(VERSION 4.4)
project(ExampleCrawler LANGUAGES CXX)

if(NUTHATCH_GIT)
  set(NUTHATCH_GIT_TAG main CACHE STRING "A branch, tag or commit")
  include(FetchContent)
  FetchContent_Declare(Nuthatch GIT_REPOSITORY ${NUTHATCH_GIT} GIT_TAG ${NUTHATCH_GIT_TAG})
  FetchContent_MakeAvailable(Nuthatch)
else()
  find_package(Nuthatch 0.1 REQUIRED)
endif()
find_package(CURL REQUIRED)
find_package(Threads REQUIRED)

add_executable(crawler crawler.cc)
target_compile_features(crawler PRIVATE cxx_std_20)
target_link_libraries(crawler PRIVATE Nuthatch::segments CURL::libcurl Threads::Threads)
