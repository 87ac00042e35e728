#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

struct Flaw {
  std::string place;    // The table, or else the file.
  std::string message;  // Names the file and, for damaged bytes, the offset.
  bool is_loss;         // Bytes are changed or gone, rather than of a kind that we cannot read.

  bool operator==(const Flaw&) const = default;
};

// Adds a flaw if `read` throws an Error.
void NoteFlaw(const std::string& place, std::vector<Flaw>& flaws, const std::function<void()>& read);

// Throws a DecodeError unless `value` is a record of that class. One of an unknown class passes.
void VerifyValue(std::string_view java_class, std::string_view value);

// Reads every byte, and adds the first flaw of each part. With an empty `java_class`, any will do.
// `is_hashed` says that each key must be in the part where look-ups seek it.
void VerifyTable(const std::string& table, std::string_view java_class, bool is_hashed,
                 std::vector<Flaw>& flaws);

}  // namespace nuthatch
