#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace nuthatch {

struct CarvedRecord {
  std::string key;
  std::string value;
  bool is_key_proven;  // False among bytes that fail their checksum, where only the value has another.
};

// Finds the whole records of `java_class` in a damaged SequenceFile with Text keys, by their shape, so that
// it needs neither the header nor the sync markers. Among bytes that fail Hadoop's checksums, only what has a
// checksum of its own counts. Calls `on_gap` wherever records may have been lost.
void CarveRecords(const std::string& file, std::string_view java_class,
                  const std::function<void(CarvedRecord)>& on_record, const std::function<void()>& on_gap);

}  // namespace nuthatch
