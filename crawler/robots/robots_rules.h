#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nuthatch {

// RFC 9309 asks a crawler to read at least 500 KiB of a robots.txt.
inline constexpr size_t kMaxRobotsBytes = size_t{1} << 20;

// What one robots.txt asks of one crawler (RFC 9309). Const methods are thread-safe.
class RobotsRules {
 public:
  // Allows everything.
  RobotsRules() = default;

  // Keeps the groups that name any of `agents`, in either case, or else those for `*`. Any bytes are
  // accepted. Lines that end past kMaxRobotsBytes are ignored.
  RobotsRules(std::string_view text, const std::vector<std::string>& agents);

  static RobotsRules DisallowAll();

  // `path_and_query` may be escaped in any way. One that too many wildcard rules would have to search is
  // forbidden, which bounds the time.
  bool Allows(std::string_view path_and_query) const { return Forbidding(path_and_query) == nullptr; }

  // What forbids it, as in "line 3, Disallow: /private". Empty if it is allowed.
  std::string Objection(std::string_view path_and_query) const;

  std::optional<std::chrono::milliseconds> crawl_delay() const { return crawl_delay_; }

  // The distinct Sitemap values as written, sorted; they may be relative.
  const std::vector<std::string>& sitemaps() const { return sitemaps_; }

 private:
  struct Rule {
    std::string pattern;  // Ends in `$` only if it must match the whole path.
    bool allow = false;
    int line = 0;
    size_t head_size = 0;

    // What every path that it matches begins with.
    std::string_view Head() const { return {pattern.data(), head_size}; }
    std::pair<size_t, bool> Precedence() const { return {pattern.size(), allow}; }
    bool Matches(std::string_view path) const;
  };

  const Rule* Forbidding(std::string_view path_and_query) const;

  std::vector<Rule> rules_;  // By head, and then with the highest precedence first.
  std::optional<std::chrono::milliseconds> crawl_delay_;
  std::vector<std::string> sitemaps_;
};

}  // namespace nuthatch
