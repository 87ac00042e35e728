#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace nuthatch {

// Calls `visit(url, bytes)` for each record of a table of MapFiles, in order of URL over all its parts. A
// DecodeError from `visit` is given its place.
void ScanInOrder(const std::string& table, std::string_view java_class,
                 const std::function<void(std::string_view url, std::string_view bytes)>& visit);

}  // namespace nuthatch
