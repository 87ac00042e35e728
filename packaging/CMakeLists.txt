# What is installed beside the programs and libraries, and the .deb.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(NuthatchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT NuthatchTargets NAMESPACE Nuthatch:: DESTINATION lib/cmake/Nuthatch)
install(FILES NuthatchConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/NuthatchConfigVersion.cmake
  DESTINATION lib/cmake/Nuthatch)

# install_output(FILE DESTINATION ARGUMENTS): installs what `nutch ARGUMENTS` prints.
function(install_output file destination arguments)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${file})
  install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" -E env --unset=NUTCH_CONF_DIR
    \"$<TARGET_FILE:nutch>\" ${arguments} OUTPUT_FILE \"${path}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${path} DESTINATION ${destination})
endfunction()
install_output(nutch.1 share/man/man1 man-page)
install_output(nutch share/bash-completion/completions "completion bash")
install_output(_nutch share/zsh/vendor-completions "completion zsh")

foreach(library IN LISTS COMPILER_RUNTIME)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  install(FILES ${file} DESTINATION lib/nuthatch RENAME ${name})
endforeach()

install(DIRECTORY ../docs ../examples DESTINATION share/doc/nuthatch PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/nuthatch)
install(FILES ../LICENSE DESTINATION share/doc/nuthatch RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME nuthatch)
  set(CPACK_PACKAGE_CONTACT "The Nuthatch project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "polite web crawler and search service")
  set(CPACK_PACKAGE_DESCRIPTION
    "One program, nutch, crawls sites, indexes their pages and serves search.\nLibraries let other crawlers add pages, and other programs search.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION web)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, poppler-data")
  # The parsers load poppler at their first PDF, so dpkg-shlibdeps does not see it.
  find_library(POPPLER_CPP_LIBRARY poppler-cpp)
  file(REAL_PATH ${POPPLER_CPP_LIBRARY} poppler)
  execute_process(COMMAND dpkg-query --search ${poppler} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^[^:]+")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_0}")
  endif()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcapnp-dev, libssl-dev")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
  include(CPack)
endif()
