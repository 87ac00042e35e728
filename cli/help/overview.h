#pragma once

#include <string>

namespace nuthatch {

// What `nutch help` prints: the commands, in groups.
std::string Overview();

}  // namespace nuthatch
