#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>

#include "base/directory.h"

namespace nuthatch {

// A new directory that lasts as long as this object.
class TempDirectory {
 public:
  TempDirectory();

  const std::string& Path() const { return scratch_.Path(); }
  std::string Path(std::string_view name) const { return JoinPath(Path(), name); }

  // Creates the file, and its parents, and returns its path.
  std::string Write(std::string_view name, std::string_view bytes) const;

 private:
  ScratchDirectory scratch_;
};

// A path under tests/data.
std::string TestDataPath(std::string_view name);

// A path under the public conformance data: $NUTHATCH_CONFORMANCE, or ../shared/conformance.
std::string ConformancePath(std::string_view name);

// The message of the Error that `action` throws, or "no error".
std::string ErrorOf(const std::function<void()>& action);

}  // namespace nuthatch

#define SKIP_WITHOUT_CONFORMANCE()                      \
  if (!nuthatch::Exists(nuthatch::ConformancePath(""))) \
  GTEST_SKIP() << "no conformance data at " << nuthatch::ConformancePath("")
