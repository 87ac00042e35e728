#include "tests/crawler/url/conformance.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/lines.h"
#include "tests/support/files.h"

namespace nuthatch {

std::vector<ConformanceCase> ReadConformanceCases(std::string_view name) {
  std::vector<ConformanceCase> cases;
  LineReader reader(ConformancePath(name));
  for (std::string_view line; reader.Next(line);) {
    ConformanceCase& each = cases.emplace_back();
    const boost::json::value object = boost::json::parse(line);
    for (const auto& [key, value] : object.as_object()) {
      if (value.is_null()) continue;
      each.fields[key] = value.is_string() ? std::string(value.as_string()) : boost::json::serialize(value);
    }
  }
  return cases;
}

}  // namespace nuthatch
