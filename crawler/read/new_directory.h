#pragma once

#include <functional>
#include <string>

namespace nuthatch {

// Makes `path` from what `write` puts in the directory that it is given, whole or not at all. Throws if
// `path` holds anything already.
void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write);

}  // namespace nuthatch
