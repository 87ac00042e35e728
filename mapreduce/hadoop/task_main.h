#pragma once

#include <cstddef>
#include <string_view>

namespace nuthatch::hadoop {

inline constexpr std::string_view kTaskCommand = "hadoop-task";

// Runs one task as a child of the Java shim, in the task's working directory, where the file `.job` describes
// the job. Its outputs go to the directory `.out` there. Returns the exit code.
int RunTask(bool is_map, size_t number);

}  // namespace nuthatch::hadoop
