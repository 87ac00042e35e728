#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nuthatch {

// A map from names to small ranks, at about 12 bytes a name beyond its text. Names hold no line feed.
class NameTable {
 public:
  using Entry = std::pair<std::string_view, uint8_t>;

  // The rank of `name`, or 0 if it is absent.
  uint8_t Find(std::string_view name) const;

  // Adds `name`, or raises its rank to `rank`, which is not 0. Returns true if that changed anything.
  bool Raise(std::string_view name, uint8_t rank);

  // In order of name; valid until the next Raise.
  std::vector<Entry> SortedEntries() const;

  bool empty() const { return size_ == 0; }

 private:
  Entry EntryAt(uint32_t name_offset) const;
  size_t SlotFor(std::string_view name) const;
  void Grow();

  std::string text_;             // For each name: its rank, its bytes, a line feed.
  std::vector<uint32_t> slots_;  // Open addressing. The offset of a name in text_, or 0 if free.
  size_t size_ = 0;
};

}  // namespace nuthatch
