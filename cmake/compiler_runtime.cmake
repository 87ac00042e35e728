# Sets COMPILER_RUNTIME to the compiler's run-time libraries that no package of the system owns. Those of
# Debian 12 are too old for GCC 16, so these lie in lib/nuthatch/, built or installed. What is installed is
# built with its final RPATH: CMake would pad a temporary one with an empty entry, the current directory.

set(COMPILER_RUNTIME "")
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/lib/nuthatch)
file(MAKE_DIRECTORY ${CMAKE_BUILD_RPATH})
find_program(DPKG_QUERY dpkg-query)
if(DPKG_QUERY)
  foreach(name libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
      OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(REAL_PATH ${library} file)
    string(REGEX REPLACE "^/usr" "*" pattern ${file})  # dpkg may know it by either of its paths.
    execute_process(COMMAND ${DPKG_QUERY} --search ${pattern} RESULT_VARIABLE is_unowned OUTPUT_QUIET ERROR_QUIET)
    if(is_unowned)
      set(link ${PROJECT_BINARY_DIR}/lib/nuthatch/${name})
      file(CREATE_LINK ${file} ${link} SYMBOLIC)
      list(APPEND COMPILER_RUNTIME ${link})
    endif()
  endforeach()
endif()
