#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::indexer {

// A string, number or boolean, as it was written.
struct JsonValue {
  enum class Type { kString, kNumber, kBool };

  std::string name;  // The keys that lead to it, joined by dots.
  Type type;
  std::string text;
};

// The values of one line, in order. Each element of an array is a value under the array's name. Nulls are
// left out.
using JsonRecord = std::vector<JsonValue>;

// Not thread-safe.
class JsonRecordParser {
 public:
  JsonRecordParser();
  ~JsonRecordParser();

  // Throws a DecodeError unless the line is one JSON object.
  JsonRecord Parse(std::string_view line);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace nuthatch::indexer
