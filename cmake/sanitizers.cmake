# What NUTHATCH_SANITIZE does to every target.

if(NUTHATCH_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(NUTHATCH_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined)
  # As shared libraries, g++'s two runtimes disagree on log_path, and UBSan's reports go to standard error.
  add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-static-libasan;-static-libubsan>")
else()
  message(FATAL_ERROR "NUTHATCH_SANITIZE must be thread or address, not ${NUTHATCH_SANITIZE}")
endif()

# Warnings are left to the ordinary build: instrumented sources draw false ones.
add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -w)
add_link_options(${sanitizers})
