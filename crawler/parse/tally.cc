#include "crawler/parse/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "segment/hadoop/data_io.h"

namespace nuthatch {

void Tally::Add(std::string_view name, std::string_view example, uint64_t count) {
  constexpr size_t kMaxNames = 10'000;
  constexpr size_t kMaxExampleBytes = 200;
  total_ += count;
  if (const auto found = entries_.find(name); found != entries_.end()) {
    found->second.count += count;
  } else if (entries_.size() < kMaxNames) {
    entries_.emplace(name, Entry{count, std::string(example.substr(0, kMaxExampleBytes))});
  }
}

void Tally::Merge(const Tally& other) {
  const uint64_t total = total_ + other.total_;
  for (const auto& [name, entry] : other.entries_) Add(name, entry.example, entry.count);
  total_ = total;
}

uint64_t Tally::Count(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? 0 : found->second.count;
}

std::string Tally::Describe(std::string_view heading, std::string_view advice) const {
  constexpr size_t kMaxLines = 12;
  if (total_ == 0) return {};
  std::vector<std::pair<std::string, Entry>> commonest(entries_.begin(), entries_.end());
  std::stable_sort(commonest.begin(), commonest.end(),
                   [](const auto& a, const auto& b) { return a.second.count > b.second.count; });
  commonest.resize(std::min(commonest.size(), kMaxLines));

  std::string text = fmt::format("{}: {}\n", heading, WithCommas(total_));
  uint64_t rest = total_;
  for (const auto& [name, entry] : commonest) {
    text += fmt::format("{:>9}  {}", WithCommas(entry.count), name);
    if (!entry.example.empty()) text += (entry.count > 1 ? ", such as " : ": ") + entry.example;
    text += '\n';
    rest -= entry.count;
  }
  if (rest > 0) text += fmt::format("{:>9}  others\n", WithCommas(rest));
  if (!advice.empty()) text += fmt::format("  {}\n", advice);
  return Printable(text);
}

Tally Tally::Read(DataInput& in) {
  Tally tally;
  for (size_t left = in.Count(); left > 0; --left) {
    Entry& entry = tally.entries_[in.String()];
    entry.count = in.Long();
    entry.example = in.String();
  }
  tally.total_ = in.Long();
  return tally;
}

void Tally::Write(DataOutput& out) const {
  out.Count(entries_.size());
  for (const auto& [name, entry] : entries_) {
    out.Text(name);
    out.Long(entry.count);
    out.Text(entry.example);
  }
  out.Long(total_);
}

}  // namespace nuthatch
