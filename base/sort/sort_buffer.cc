// URLs share long prefixes, so comparing whole keys wastes most of its time. Records are sorted by seven
// bytes at a time instead, as integers, and only ties go on to the next seven.

#include "base/sort/sort_buffer.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/sort/packed_record.h"

namespace nuthatch {
namespace {

constexpr size_t kDigitBytes = 7;
constexpr uint64_t kMoreFollows = kDigitBytes + 1;
constexpr ptrdiff_t kPrefetchDistance = 8;

// Up to seven bytes, then how many there are, or kMoreFollows. Reads eight bytes whatever the size.
uint64_t DigitOf(std::string_view rest) {
  const size_t count = std::min(rest.size(), kDigitBytes);
  const uint64_t bytes = LoadBigEndian<uint64_t>(rest.data()) & ~(UINT64_MAX >> (8 * count));
  return bytes | std::min<uint64_t>(rest.size(), kMoreFollows);
}

}  // namespace

// Entries that are equal up to `depth` bytes into their keys, or into their values.
struct SortBuffer::Range {
  Entry* begin;
  Entry* end;
  size_t depth = 0;
  bool in_value = false;
};

class SortBuffer::Stream final : public RecordStream {
 public:
  Stream(const char* arena, const Entry* begin, const Entry* end) : arena_(arena), next_(begin), end_(end) {}

  bool Next() override {
    if (next_ == end_) return false;
    if (end_ - next_ > kPrefetchDistance) {
      __builtin_prefetch(arena_ + next_[kPrefetchDistance].offset);
      __builtin_prefetch(arena_ + next_[kPrefetchDistance].offset + 64);
    }
    record_ = arena_ + next_++->offset;
    key_ = PackedKey(record_);
    return true;
  }

  std::string_view Value() override { return PackedValue(record_); }

 private:
  const char* arena_;
  const Entry* next_;
  const Entry* end_;
  const char* record_ = nullptr;
};

SortBuffer::SortBuffer(size_t capacity) {
  arena_.reserve(capacity);
  entries_.reserve(capacity / sizeof(Entry));
}

void SortBuffer::Add(size_t partition, std::string_view key, std::string_view value) {
  entries_.push_back({partition, static_cast<uint32_t>(arena_.size()), static_cast<uint32_t>(partition)});
  AppendPacked(arena_, key, value);
}

void SortBuffer::Sort() {
  arena_.append(sizeof(uint64_t), '\0');  // For DigitOf.
  boost::sort::pdqsort_branchless(entries_.begin(), entries_.end(),
                                  [](const Entry& a, const Entry& b) { return a.partition < b.partition; });
  std::vector<Range> pending;
  Entry* const end = entries_.data() + entries_.size();
  for (Entry* begin = entries_.data(); begin != end; begin = pending.back().end) {
    pending.push_back({begin, std::partition_point(begin, end, [begin](const Entry& entry) {
                         return entry.partition == begin->partition;
                       })});
  }
  while (!pending.empty()) {
    const Range range = pending.back();
    pending.pop_back();
    SortRange(range, pending);
  }
}

void SortBuffer::SortRange(Range range, std::vector<Range>& pending) const {
  for (Entry* entry = range.begin; entry != range.end; ++entry) {
    if (range.end - entry > kPrefetchDistance)
      __builtin_prefetch(arena_.data() + entry[kPrefetchDistance].offset);
    const char* record = arena_.data() + entry->offset;
    std::string_view rest = range.in_value ? PackedValue(record) : PackedKey(record);
    rest.remove_prefix(range.depth);
    entry->digit = DigitOf(rest);
  }
  boost::sort::pdqsort_branchless(range.begin, range.end,
                                  [](const Entry& a, const Entry& b) { return a.digit < b.digit; });

  for (Entry* first = range.begin; first != range.end;) {
    Entry* last = first + 1;
    while (last != range.end && last->digit == first->digit) ++last;
    if (last - first > 1) {
      if ((first->digit & 0xff) == kMoreFollows) {
        pending.push_back({first, last, range.depth + kDigitBytes, range.in_value});
      } else if (!range.in_value) {
        pending.push_back({first, last, 0, true});
      }
    }
    first = last;
  }
}

std::unique_ptr<RecordStream> SortBuffer::Open(size_t partition) const {
  const auto start_of = [this](size_t wanted) {
    return std::partition_point(entries_.data(), entries_.data() + entries_.size(),
                                [wanted](const Entry& entry) { return entry.partition < wanted; });
  };
  return std::make_unique<Stream>(arena_.data(), start_of(partition), start_of(partition + 1));
}

void SortBuffer::Clear() {
  arena_.clear();
  entries_.clear();
}

}  // namespace nuthatch
