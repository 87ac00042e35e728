find_package(GTest REQUIRED)

# Unoptimised tests compile in a third of the time; the code under test stays optimised.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC nuthatch_base GTest::gmock GTest::gtest_main)
set_source_files_properties(support/files.cc PROPERTIES COMPILE_DEFINITIONS NUTHATCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# tests/FOLDER becomes the program FOLDER_test. A CMakeLists.txt there can add to that target.
foreach(folder base segment mapreduce crawler shard indexer archive searcher rpc deploy)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(sources)
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE nuthatch_${folder} test_support)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
    include(${folder}/CMakeLists.txt OPTIONAL)
  endif()
endforeach()

file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/targets/*.cc)
add_executable(fuzz_replay fuzz/replay.cc ${fuzz_targets})
target_link_libraries(fuzz_replay PRIVATE nuthatch_archive nuthatch_searcher)

add_library(fault_shim MODULE faults/shim.cc)
target_compile_options(fault_shim PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
