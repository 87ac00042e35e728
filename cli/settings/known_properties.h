#pragma once

#include <string_view>
#include <vector>

namespace nuthatch {

// The names, formats and prefixes that the source spells. property_names.cmake writes this function.
std::vector<std::string_view> SpeltPropertyNames();

// The whole names among them, sorted.
const std::vector<std::string_view>& HonouredProperties();

bool IsHonoured(std::string_view property);

}  // namespace nuthatch
