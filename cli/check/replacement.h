#pragma once

#include <string>
#include <string_view>

#include "base/directory.h"

namespace nuthatch {

// Where a store's sound tables are built, and then where its damaged ones are kept: `.damaged/NAME-TIME`
// beside the store. One rename exchanges the two, so neither is ever without a name.
class Replacement {
 public:
  explicit Replacement(const std::string& store);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  std::string Path(std::string_view name) const { return JoinPath(directory_, name); }

  // For what is not to be kept.
  std::string Scratch(std::string_view name) const { return JoinPath(scratch_.Path(), name); }

  // Exchanges `target` with the tree at Scratch(BaseName(target)), and returns words on where it now is.
  std::string Publish(const std::string& target) const;

  // Moves `path` here, and returns the same.
  std::string SetAside(const std::string& path) const;

 private:
  std::string directory_;
  ScratchDirectory scratch_;
};

}  // namespace nuthatch
