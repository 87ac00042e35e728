#pragma once

#include <string_view>

namespace nuthatch {

// The release number, such as "0.1.0".
std::string_view Version();

}  // namespace nuthatch
