#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

// A flat JSON object. Strings are unquoted, other values are as written, and nulls are left out.
struct ConformanceCase {
  std::map<std::string, std::string> fields;

  bool Has(const std::string& name) const { return fields.contains(name); }
  std::string operator[](const std::string& name) const { return Has(name) ? fields.at(name) : ""; }
};

// The lines of a JSON Lines file in the conformance data.
std::vector<ConformanceCase> ReadConformanceCases(std::string_view name);

}  // namespace nuthatch
