#include "crawler/url/name_table.h"

#include <algorithm>
#include <functional>

#include "base/error.h"

namespace nuthatch {

NameTable::Entry NameTable::EntryAt(uint32_t name_offset) const {
  const std::string_view rest = std::string_view(text_).substr(name_offset);
  return {rest.substr(0, rest.find('\n')), text_[name_offset - 1]};
}

size_t NameTable::SlotFor(std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != 0 && EntryAt(slots_[slot]).first != name) slot = (slot + 1) & mask;
  return slot;
}

void NameTable::Grow() {
  const std::vector<uint32_t> old =
      std::exchange(slots_, std::vector<uint32_t>(std::max<size_t>(16, slots_.size() * 2)));
  for (const uint32_t offset : old) {
    if (offset != 0) slots_[SlotFor(EntryAt(offset).first)] = offset;
  }
}

uint8_t NameTable::Find(std::string_view name) const {
  const uint32_t offset = empty() ? 0 : slots_[SlotFor(name)];
  return offset == 0 ? 0 : text_[offset - 1];
}

bool NameTable::Raise(std::string_view name, uint8_t rank) {
  if (size_ * 2 >= slots_.size()) Grow();
  uint32_t& offset = slots_[SlotFor(name)];
  if (offset == 0) {
    if (text_.size() >= UINT32_MAX) throw Error("the names of the crawl's sites take over 4 GB");
    offset = text_.size() + 1;
    text_.append(1, '\0').append(name).append(1, '\n');
    ++size_;
  }
  if (static_cast<uint8_t>(text_[offset - 1]) >= rank) return false;
  text_[offset - 1] = static_cast<char>(rank);
  return true;
}

std::vector<NameTable::Entry> NameTable::SortedEntries() const {
  std::vector<Entry> entries;
  entries.reserve(size_);
  for (const uint32_t offset : slots_) {
    if (offset != 0) entries.push_back(EntryAt(offset));
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace nuthatch
