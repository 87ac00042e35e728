#pragma once

// The rules that order hits, within a segment or across machines.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace nuthatch::searcher {

// What orders hits before any tie is broken. Greater is better.
struct Merit {
  float score = 0;               // 0 when sorting by value.
  std::optional<int64_t> value;  // Inverted when ascending.

  auto operator<=>(const Merit&) const = default;
};

// The lesser value wins a tie, and any value wins over none.
inline bool WinsTie(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  return a && (!b || *a < *b);
}

// Keeps the first `limit` hits of each key, and all that have none.
template <typename Item, typename KeyOf>
void LimitEachKey(std::vector<Item>& hits, int32_t limit, KeyOf key_of) {
  std::map<decltype(key_of(hits[0])), int32_t> counts;
  std::erase_if(hits, [&](const Item& hit) {
    const auto key = key_of(hit);
    return key && ++counts[key] > limit;
  });
}

}  // namespace nuthatch::searcher
