#pragma once

#include <string>
#include <vector>

namespace nuthatch {

class Config;

// A line for each of the user's settings, plugins and configuration files that has no effect here. Values,
// which may be secret, are left out.
std::vector<std::string> ReviewSettings(const Config& config);

}  // namespace nuthatch
