#pragma once

#include <string>
#include <string_view>

namespace nuthatch::searcher {

// A pattern in which * is any run of characters, ? is any one, and a backslash makes the next literal.
class Wildcard {
 public:
  explicit Wildcard(std::string_view pattern);

  // What every match begins with.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }

  [[nodiscard]] bool Matches(std::string_view term) const;

 private:
  std::string prefix_;
  std::u32string rest_;
};

}  // namespace nuthatch::searcher
