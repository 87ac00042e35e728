#include "indexer/records/json_record.h"

#include <fmt/core.h>

#include <boost/json/basic_parser_impl.hpp>
#include <utility>

#include "base/error.h"
#include "base/strings.h"

namespace nuthatch::indexer {
namespace {

namespace json = boost::json;
using json::error_code;
using json::string_view;

constexpr size_t kMaxFieldNameBytes = 255;
constexpr size_t kMaxRecordValues = 1'000'000;
constexpr size_t kMaxRecordDepth = 200;

json::parse_options RecordParseOptions() {
  json::parse_options options;
  options.max_depth = kMaxRecordDepth;
  return options;
}

// Boost's events rather than its tree, which would round a number's digits.
// NOLINTBEGIN(readability-identifier-naming): Boost chooses the names.
struct RecordHandler {
  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;

  bool on_document_begin(error_code&) { return true; }
  bool on_document_end(error_code&) { return true; }
  bool on_array_begin(error_code&) { return true; }
  bool on_array_end(size_t, error_code&) { return true; }
  bool on_comment_part(string_view, error_code&) { return true; }
  bool on_comment(string_view, error_code&) { return true; }
  bool on_null(error_code&) { return true; }

  bool on_object_begin(error_code&) {
    prefix_sizes.push_back(name.size());
    return true;
  }
  bool on_object_end(size_t, error_code&) {
    name.resize(prefix_sizes.back());
    prefix_sizes.pop_back();
    return true;
  }
  bool on_key(string_view last, size_t, error_code&) {
    name.resize(prefix_sizes.back());
    if (!name.empty()) name += '.';
    name += Trim(text.append(last));
    text.clear();
    if (name.size() <= kMaxFieldNameBytes) return true;
    throw DecodeError(fmt::format("a field's name is longer than {} bytes", kMaxFieldNameBytes));
  }

  bool on_key_part(string_view part, size_t, error_code&) { return Collect(part); }
  bool on_string_part(string_view part, size_t, error_code&) { return Collect(part); }
  bool on_number_part(string_view part, error_code&) { return Collect(part); }
  bool on_string(string_view last, size_t, error_code&) { return Finish(JsonValue::Type::kString, last); }
  bool on_int64(int64_t, string_view last, error_code&) { return Finish(JsonValue::Type::kNumber, last); }
  bool on_uint64(uint64_t, string_view last, error_code&) { return Finish(JsonValue::Type::kNumber, last); }
  bool on_double(double, string_view last, error_code&) { return Finish(JsonValue::Type::kNumber, last); }
  bool on_bool(bool value, error_code&) { return Finish(JsonValue::Type::kBool, value ? "true" : "false"); }

  bool Collect(string_view part) {
    text.append(part);
    return true;
  }
  bool Finish(JsonValue::Type type, string_view last) {
    if (record.size() == kMaxRecordValues) {
      throw DecodeError(fmt::format("the record has over {} values", WithCommas(kMaxRecordValues)));
    }
    record.push_back({name, type, std::move(text.append(last))});
    text.clear();
    return true;
  }

  JsonRecord record;
  std::string name;
  std::vector<size_t> prefix_sizes;
  std::string text;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

struct JsonRecordParser::Parser {
  json::basic_parser<RecordHandler> events{RecordParseOptions()};
};

JsonRecordParser::JsonRecordParser() : parser_(std::make_unique<Parser>()) {}

JsonRecordParser::~JsonRecordParser() = default;

JsonRecord JsonRecordParser::Parse(std::string_view line) {
  if (!Trim(line).starts_with('{')) throw DecodeError("not a JSON object; each line must hold one");
  auto& events = parser_->events;
  events.reset();
  events.handler() = {};
  events.handler().record.reserve(4);
  error_code error;
  const size_t used = events.write_some(false, line.data(), line.size(), error);
  if (!error && used < line.size()) error = json::error::extra_data;
  if (error == json::error::too_deep)
    throw DecodeError(fmt::format("the record is over {} levels deep", kMaxRecordDepth));
  if (error) throw DecodeError(fmt::format("bad JSON at byte {}: {}", used + 1, error.message()));
  return std::move(events.handler().record);
}

}  // namespace nuthatch::indexer
