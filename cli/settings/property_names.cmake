# Lists the property names that the source spells, so that the list of honoured settings cannot drift from
# the code. Included, this file adds the build step; run as a script, it is that step.
#
# A name is a string literal such as "db.fetch.retry.max" in a file that handles a Config. It may hold the {}
# of a format, or end in a dot as a prefix; a prefix of one word counts only in a call of Entries.

cmake_minimum_required(VERSION 4.4)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
foreach(folder base segment mapreduce crawler shard indexer archive searcher rpc deploy cli)
  list(APPEND globs ${root}${folder}/*.cc ${root}${folder}/*.h)
endforeach()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE scanned CONFIGURE_DEPENDS ${globs})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/property_names.cc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -Doutput=${output} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${scanned} ${CMAKE_CURRENT_LIST_FILE})
  target_sources(nuthatch_cli PRIVATE ${output})
  return()
endif()

file(GLOB_RECURSE scanned ${globs})
list(FILTER scanned EXCLUDE REGEX "/cli/settings/[^/]*$")
foreach(file IN LISTS scanned)
  file(READ ${file} text)
  if("${text}" MATCHES "[cC]onfig")
    string(REGEX REPLACE "\n *(//|#include)[^\n]*|Key = \"[^\"]*\"" "" text "${text}")
    string(REGEX REPLACE "Entries\\(\"([a-zA-Z]+)\\.\"" "\"\\1..\"" text "${text}")
    string(REGEX MATCHALL "\"([a-z][A-Za-z0-9]+|{})\\.[A-Za-z0-9_.{}]*\"" found "${text}")
    list(APPEND names ${found})
  endif()
endforeach()
# Java classes, metadata keys and the parameters of index-writers.xml look the same, as do files' names.
set(others "org|nutch|www|conf|auth|exponential|key|max|trust|weight")
list(FILTER names EXCLUDE REGEX "^\"(${others})\\.|^\"{}\\.([^.]*\"|{})")
list(FILTER names EXCLUDE REGEX "^\"[^.]*\\.(txt|xml|jsonl?|html|csv|gz|conf|{})?\"")
list(TRANSFORM names REPLACE "\\.\\.\"" ".\"")
list(REMOVE_DUPLICATES names)
list(SORT names)
list(JOIN names ",\n" names)
file(WRITE ${output} "#include \"cli/settings/known_properties.h\"
std::vector<std::string_view> nuthatch::SpeltPropertyNames() {
return {${names}};
}
")
