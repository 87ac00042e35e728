#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nuthatch {

// Pieces of text that every match of the regular expression holds. None if its syntax leaves any doubt.
std::vector<std::string> RequiredPieces(std::string_view expression);

// Picks, among thousands of rules, the few that can match a URL. Const methods are thread-safe.
class RuleIndex {
 public:
  // Adds the next rule, counting from 0, which matches only URLs that hold all the `pieces`.
  void Add(const std::vector<std::string>& pieces);

  // In ascending order.
  std::vector<uint32_t> Candidates(std::string_view url) const;

 private:
  uint32_t size_ = 0;
  std::vector<uint32_t> for_every_url_;
  std::unordered_map<uint32_t, std::vector<uint32_t>> by_four_bytes_;
};

}  // namespace nuthatch
