#include "tests/support/files.h"

#include <cstdlib>

#include "base/error.h"

namespace nuthatch {

TempDirectory::TempDirectory() : scratch_(CreateTemporaryDirectory()) {}

std::string TempDirectory::Write(std::string_view name, std::string_view bytes) const {
  std::string path = Path(name);
  CreateDirectories(ParentPath(path));
  WriteFile(path, bytes);
  return path;
}

std::string TestDataPath(std::string_view name) { return JoinPath(NUTHATCH_SOURCE_DIR "/tests/data", name); }

std::string ConformancePath(std::string_view name) {
  const char* root = std::getenv("NUTHATCH_CONFORMANCE");
  return JoinPath(root != nullptr ? root : NUTHATCH_SOURCE_DIR "/../shared/conformance", name);
}

std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace nuthatch
