#include "cli/export/output_directory.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/new_directory.h"

namespace nuthatch {

void WriteOutputDirectory(
    const std::string& path,
    const std::function<void(const std::string& staged, const std::string& location)>& write) {
  if (path.empty()) throw UsageError("OUT_DIR is empty");
  // It is the directory that is replaced, and not a link to it.
  const std::string location = AbsolutePath(path);
  if (location == AbsolutePath(".")) {
    throw Error(fmt::format("{} is the working directory; name a new directory for the output", path));
  }
  WriteNewDirectory(location, [&](const std::string& staged) { write(staged, location); });
}

}  // namespace nuthatch
