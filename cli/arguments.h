#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"

namespace nuthatch {

// A command line in Nutch's manner. A command takes its flags first, in any order, and then what is left.
// Flags are named without dashes and match with one or two, in any letter case; after "--" nothing is a
// flag. Every mistake throws a UsageError.
class Arguments {
 public:
  explicit Arguments(std::vector<std::string> words);

  // Moves each `-D name=value` and `-Dname=value` into `config`.
  void TakeProperties(Config& config);

  bool Flag(std::string_view name);

  // The word after the flag, or after its "=". It may be given once.
  std::optional<std::string> Value(std::string_view name);
  std::string RequiredValue(std::string_view name);
  std::optional<int64_t> Int(std::string_view name, int64_t min = 0, int64_t max = INT64_MAX);
  std::optional<double> Double(std::string_view name);
  std::optional<double> Seconds(std::string_view name);  // See ParseSeconds.

  // The word after each use of a flag that may repeat.
  std::vector<std::string> Values(std::string_view name);

  // The words that remain: one for each of `required`, which names them for errors, and at most `optional`
  // more. A word that looks like a flag is refused as unknown.
  std::vector<std::string> Rest(const std::vector<std::string_view>& required, size_t optional = 0);

  // The same, but words such as "-draft" are kept: for a query, in which they exclude.
  std::vector<std::string> RestWithDashes();

  static constexpr size_t kAnyNumber = SIZE_MAX / 2;

 private:
  std::vector<std::string> words_;
  std::vector<std::string> literal_words_;  // After "--".
  std::vector<std::string> known_flags_;    // Those that the command has asked for, each with a dash.
};

// Reads "90", "90s", "5m", "2h" or "1d" as the value of a flag.
double ParseSeconds(std::string_view flag, std::string_view text);

}  // namespace nuthatch
