#pragma once

#include <optional>
#include <string_view>

namespace nuthatch {

// What Nutch 1.22 gives a property that the user leaves alone. Nothing if that is empty or unknown.
std::optional<std::string_view> NutchDefault(std::string_view property);

// Whether `value` is that default, however it is spelt.
bool IsNutchDefault(std::string_view property, std::string_view value);

// Whether the setting asks for what Nuthatch does in any case.
bool IsAlwaysSo(std::string_view property, std::string_view value);

// Whether the property only tunes Hadoop, Nutch's own machinery, or a plugin that is named if it is enabled.
bool MeansNothingHere(std::string_view property);

}  // namespace nuthatch
