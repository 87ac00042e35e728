#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "segment/records/status.h"

namespace nuthatch {

// A value of one of Hadoop's rarer classes, kept as its bytes so that it survives a rewrite.
struct OpaqueWritable {
  std::string java_class;
  std::string bytes;

  bool operator==(const OpaqueWritable&) const = default;
};

// Text, IntWritable, LongWritable, FloatWritable, and so on.
using Writable = std::variant<std::string, int32_t, int64_t, float, ProtocolStatus, OpaqueWritable>;

// Hadoop's MapWritable with Text keys: the metadata of a datum or a link. Keeps the order of insertion.
class WritableMap {
 public:
  using Entry = std::pair<std::string, Writable>;

  bool Empty() const { return entries_.empty(); }
  const std::vector<Entry>& Entries() const { return entries_; }

  bool Has(std::string_view key) const { return FindAny(key) != nullptr; }

  // Null if the key is missing or holds another type.
  template <typename T>
  const T* Find(std::string_view key) const {
    return std::get_if<T>(FindAny(key));
  }

  void Set(std::string_view key, Writable value);
  void SetAll(const WritableMap& other);
  void Erase(std::string_view key);

  // Records store a map behind a flag that says whether there is one.
  static WritableMap ReadFlagged(DataInput& in);
  void WriteFlagged(DataOutput& out) const;

  // The same for the map class of Nutch's own that CrawlDatum used before version 7.
  static WritableMap ReadFlaggedLegacy(DataInput& in);

  bool operator==(const WritableMap&) const = default;

 private:
  const Writable* FindAny(std::string_view key) const;

  std::vector<Entry> entries_;
};

}  // namespace nuthatch
