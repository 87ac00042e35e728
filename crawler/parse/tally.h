#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace nuthatch {

class DataInput;
class DataOutput;

// Counts by name, such as a reason or a host, each with the first example seen. Its size is bounded: names
// past the 10,000th count towards the total only.
class Tally {
 public:
  void Add(std::string_view name, std::string_view example = {}, uint64_t count = 1);
  void Merge(const Tally& other);

  uint64_t Total() const { return total_; }
  uint64_t Count(std::string_view name) const;

  // The heading with the total, an indented line for each of the commonest names, and then `advice`.
  // Empty if nothing was counted.
  std::string Describe(std::string_view heading, std::string_view advice = {}) const;

  static Tally Read(DataInput& in);
  void Write(DataOutput& out) const;

 private:
  struct Entry {
    uint64_t count = 0;
    std::string example;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  uint64_t total_ = 0;
};

}  // namespace nuthatch
