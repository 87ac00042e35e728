# nuthatch_folder(NAME [USES folder...] [PACKAGES pkg-config-name...] [LINKS target...])
#
# Makes the static library nuthatch_NAME from every .cc file under the current folder. USES names the
# folders that it may include; PACKAGES and LINKS stay private to it.
function(nuthatch_folder name)
  cmake_parse_arguments(ARG "" "" "USES;PACKAGES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$|/rpc/client/[^/]*$")
  add_library(nuthatch_${name} STATIC ${sources})
  target_include_directories(nuthatch_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  if(name MATCHES "^(base|segment|mapreduce|crawler)$")  # These go into the shared library too.
    set_target_properties(nuthatch_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(nuthatch_${name} PRIVATE -fno-semantic-interposition)
  endif()
  list(TRANSFORM ARG_USES PREPEND nuthatch_)
  target_link_libraries(nuthatch_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})
  if(ARG_PACKAGES)
    pkg_check_modules(${name}_packages REQUIRED IMPORTED_TARGET GLOBAL ${ARG_PACKAGES})
    target_link_libraries(nuthatch_${name} PRIVATE PkgConfig::${name}_packages)
  endif()
endfunction()

# nuthatch_embed(FOLDER TABLE)
#
# Writes generated/TABLE: a C++ initialiser with the name and the text of each file in the folder.
function(nuthatch_embed folder table_name)
  file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
  set(table "")
  foreach(asset IN LISTS assets)
    cmake_path(GET asset FILENAME name)
    file(READ ${asset} text)
    string(APPEND table "{\"${name}\", R\"asset(${text})asset\"},\n")
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${table_name} "${table}")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/${table_name} ${PROJECT_BINARY_DIR}/generated/${table_name} ONLY_IF_DIFFERENT)
endfunction()
