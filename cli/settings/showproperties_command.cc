#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/settings/known_properties.h"

namespace nuthatch {
namespace {

// People paste this listing into questions and reports.
bool MayBeSecret(std::string_view name, std::string_view value) {
  const std::string lower = ToLowerAscii(name);
  for (const char* word : {"password", "secret", "token", "auth", "cookie", "header", "key"}) {
    if (lower.contains(word) && !lower.ends_with(".file")) return true;
  }
  const size_t scheme_end = value.find("://");
  return scheme_end != std::string_view::npos && value.find('@', scheme_end) != std::string_view::npos;
}

int RunShowProperties(Arguments& arguments, Config& config) {
  constexpr size_t kLineWidth = 80;
  arguments.Rest({});
  std::map<std::string, std::string> shown;
  for (const std::string_view name : HonouredProperties()) shown.emplace(name, "(default)");
  for (const auto& [name, value] : config.Entries("")) {
    if (!value.empty()) shown[name] = MayBeSecret(name, value) ? "(hidden)" : value;
  }
  fmt::print("{:<32}  {:>46}\n{}\n", "conf.name", "conf.value", std::string(kLineWidth, '='));
  for (const auto& [name, value] : shown) {
    const size_t width = kLineWidth - std::min(kLineWidth, name.size() + 2);
    fmt::print("{}  {:>{}}\n", Printable(name), Printable(value), width);
  }
  return 0;
}

}  // namespace

Command ShowPropertiesCommand() {
  return {"showproperties", "list the settings, with the values that you gave them", "nutch showproperties",
          RunShowProperties};
}

}  // namespace nuthatch
