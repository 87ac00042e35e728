#include "cli/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "cli/help/suggestion.h"

namespace nuthatch {
namespace {

bool IsFlag(std::string_view word, std::string_view name) {
  if (!word.starts_with('-')) return false;
  return EqualsIgnoreCase(word.substr(word.starts_with("--") ? 2 : 1), name);
}

}  // namespace

Arguments::Arguments(std::vector<std::string> words) : words_(std::move(words)) {
  const auto divider = std::find(words_.begin(), words_.end(), "--");
  if (divider == words_.end()) return;
  literal_words_.assign(divider + 1, words_.end());
  words_.erase(divider, words_.end());
}

void Arguments::TakeProperties(Config& config) {
  std::vector<std::string> kept;
  for (size_t i = 0; i < words_.size(); ++i) {
    std::string_view setting;
    if (words_[i] == "-D") {
      if (++i < words_.size()) setting = words_[i];
    } else if (words_[i].starts_with("-D") && words_[i].contains('=')) {
      setting = std::string_view(words_[i]).substr(2);
    } else {
      kept.push_back(words_[i]);
      continue;
    }
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw UsageError(fmt::format("-D needs name=value, not \"{}\"", setting));
    }
    config.Set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  words_ = std::move(kept);
}

bool Arguments::Flag(std::string_view name) {
  known_flags_.push_back(fmt::format("-{}", name));
  return std::erase_if(words_, [name](const std::string& word) { return IsFlag(word, name); }) > 0;
}

std::vector<std::string> Arguments::Values(std::string_view name) {
  known_flags_.push_back(fmt::format("-{}", name));
  std::vector<std::string> values;
  for (auto word = words_.begin(); word != words_.end();) {
    const size_t equals = word->find('=');
    if (!IsFlag(std::string_view(*word).substr(0, equals), name)) {
      ++word;
      continue;
    }
    if (equals != std::string::npos) {
      values.push_back(word->substr(equals + 1));
      word = words_.erase(word);
      continue;
    }
    if (word + 1 == words_.end()) throw UsageError(fmt::format("{} needs a value", *word));
    values.push_back(word[1]);
    word = words_.erase(word, word + 2);
  }
  return values;
}

std::optional<std::string> Arguments::Value(std::string_view name) {
  std::vector<std::string> values = Values(name);
  if (values.size() > 1) throw UsageError(fmt::format("-{} is given more than once", name));
  return values.empty() ? std::nullopt : std::optional(std::move(values[0]));
}

std::string Arguments::RequiredValue(std::string_view name) {
  const std::optional<std::string> value = Value(name);
  if (!value || value->empty()) throw UsageError(fmt::format("-{} is missing", name));
  return *value;
}

std::optional<int64_t> Arguments::Int(std::string_view name, int64_t min, int64_t max) {
  const std::optional<std::string> text = Value(name);
  if (!text) return std::nullopt;
  const std::optional<int64_t> number = ParseInt(*text);
  if (number && *number >= min && *number <= max) return number;
  const std::string range =
      max == INT64_MAX ? fmt::format("of at least {}", min) : fmt::format("from {} to {}", min, max);
  throw UsageError(fmt::format("-{} needs a whole number {}, not \"{}\"", name, range, *text));
}

std::optional<double> Arguments::Double(std::string_view name) {
  const std::optional<std::string> text = Value(name);
  if (!text) return std::nullopt;
  if (const std::optional<double> number = ParseDouble(*text)) return number;
  throw UsageError(fmt::format("-{} needs a number, not \"{}\"", name, *text));
}

std::vector<std::string> Arguments::Rest(const std::vector<std::string_view>& required, size_t optional) {
  for (const std::string& word : words_) {
    if (word.size() < 2 || word[0] != '-' || IsAsciiDigit(word[1])) continue;
    throw UsageError(
        "unknown flag " + word +
        DidYouMean(word.substr(word[1] == '-' ? 1 : 0), {known_flags_.begin(), known_flags_.end()}));
  }
  std::vector<std::string> rest = RestWithDashes();
  if (rest.size() < required.size()) throw UsageError(fmt::format("{} is missing", required[rest.size()]));
  if (rest.size() > required.size() + optional) {
    throw UsageError(fmt::format("unexpected argument \"{}\"", rest[required.size() + optional]));
  }
  for (size_t i = 0; i < required.size(); ++i) {
    if (rest[i].empty()) throw UsageError(fmt::format("{} is empty", required[i]));
  }
  return rest;
}

std::vector<std::string> Arguments::RestWithDashes() {
  std::vector<std::string> rest = words_;
  rest.insert(rest.end(), literal_words_.begin(), literal_words_.end());
  return rest;
}

std::optional<double> Arguments::Seconds(std::string_view name) {
  const std::optional<std::string> text = Value(name);
  return text ? std::optional(ParseSeconds(name, *text)) : std::nullopt;
}

double ParseSeconds(std::string_view flag, std::string_view text) {
  constexpr double kUnitSeconds[] = {1, 60, 3600, 86'400};
  const size_t unit =
      text.empty() ? std::string_view::npos : std::string_view("smhd").find(ToLowerAscii(text.back()));
  const bool has_unit = unit != std::string_view::npos;
  const std::optional<double> number = ParseDouble(text.substr(0, text.size() - (has_unit ? 1 : 0)));
  if (!number || *number <= 0 || *number > 1e7) {
    throw UsageError(fmt::format("-{} takes a time such as 90s, 5m, 2h or 1d, not \"{}\"", flag, text));
  }
  return *number * (has_unit ? kUnitSeconds[unit] : 1);
}

}  // namespace nuthatch
