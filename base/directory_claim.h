#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nuthatch {

// The lock that a DirectoryLock holds, for a writer that can wait or do without. It follows the directory
// through a rename. Let it go once the directory is removed.
class DirectoryClaim {
 public:
  // Empty if a live writer has it, or if nothing is at `path`.
  static std::optional<DirectoryClaim> Try(const std::string& path);

  // Logs `message` if it has to wait.
  static DirectoryClaim Await(const std::string& path, std::string_view message);

 private:
  explicit DirectoryClaim(std::shared_ptr<void> lock) : lock_(std::move(lock)) {}

  std::shared_ptr<void> lock_;
};

// Whether this user may write in the directory or, if it is not there, create it.
bool MayWriteIn(const std::string& directory);

}  // namespace nuthatch
