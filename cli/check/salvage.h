#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "segment/hadoop/sequence_format.h"

namespace nuthatch {

// How to make a sound table out of a damaged one.
struct Salvage {
  std::string table;
  std::string_view java_class;
  bool is_sorted = true;
  Compression compression = Compression::kRecord;

  // Optional: a sound sorted table from which lost records can be made again. `derive` may decline one.
  std::string spare_table;
  std::function<std::optional<std::string>(std::string_view spare_value)> derive;

  // Optional: vouches for a key that lies among damaged bytes.
  std::function<bool(std::string_view key)> is_known_key;
};

struct SalvageReport {
  int64_t kept = 0;
  int64_t restored = 0;  // From the spare table.
};

// Writes the new table at `output`, with as many parts.
SalvageReport SalvageTable(const Salvage& salvage, const std::string& output);

}  // namespace nuthatch
