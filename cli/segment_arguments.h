#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace nuthatch {

struct TargetAndSegments {
  std::string target;
  std::vector<std::string> segments;
};

// Takes the rest of a command line of the form `TARGET (SEGMENT... | -dir SEGMENTS_DIR)`. With an empty
// `target_name` there is no target.
TargetAndSegments TakeTargetAndSegments(Arguments& arguments, std::string_view target_name);

}  // namespace nuthatch
