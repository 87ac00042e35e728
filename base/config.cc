#include "base/config.h"

#include <fmt/core.h>

#include <vector>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "base/xml.h"

namespace nuthatch {
namespace {

template <typename Number>
std::string DescribeRange(std::string_view kind, Number min, Number max) {
  if (max != std::numeric_limits<Number>::max()) return fmt::format("{} from {} to {}", kind, min, max);
  if (min != std::numeric_limits<Number>::lowest()) return fmt::format("{} of at least {}", kind, min);
  return std::string(kind);
}

}  // namespace

Config Config::FromDirectory(const std::string& directory) {
  RequireDirectory(directory, "configuration directory");
  Config config;
  config.directory_ = directory;
  const std::string site = JoinPath(directory, "nutch-site.xml");
  if (!Exists(site)) return config;
  ForEachXmlRecord(site, "property", [&config](const XmlRecord& record) {
    const auto name = record.fields.find("name");
    if (name == record.fields.end()) throw Error(record.place + ": the property has no <name>");
    const auto value = record.fields.find("value");
    if (value != record.fields.end()) config.Set(name->second, value->second, record.place);
  });
  return config;
}

void Config::Set(std::string_view name, std::string_view value, std::string_view origin) {
  properties_[std::string(Trim(name))] = {std::string(Trim(value)), std::string(origin)};
}

void Config::SetDefault(std::string_view name, std::string_view value) {
  if (!Has(name)) Set(name, value, "default");
}

const Config::Property* Config::Find(std::string_view name) const {
  const auto found = properties_.find(name);
  return found == properties_.end() || found->second.value.empty() ? nullptr : &found->second;
}

void Config::Reject(std::string_view name, std::string_view expected) const {
  const Property& property = *Find(name);
  throw Error(
      fmt::format("{}: {} is \"{}\", but must be {}", property.origin, name, property.value, expected));
}

std::string Config::String(std::string_view name, std::string_view fallback) const {
  const Property* property = Find(name);
  return property != nullptr ? property->value : std::string(fallback);
}

bool Config::Bool(std::string_view name, bool fallback) const {
  return Choice(name, {"true", "false"}, fallback ? 0 : 1) == 0;
}

int64_t Config::Int(std::string_view name, int64_t fallback, int64_t min, int64_t max) const {
  if (!Has(name)) return fallback;
  const std::optional<int64_t> number = ParseInt(String(name));
  if (!number || *number < min || *number > max) Reject(name, DescribeRange("a whole number", min, max));
  return *number;
}

double Config::Double(std::string_view name, double fallback, double min, double max) const {
  if (!Has(name)) return fallback;
  std::string text = String(name);
  if (text.ends_with('f')) text.pop_back();  // Nutch's own files write floats as Java does: 0.2f.
  const std::optional<double> number = ParseDouble(text);
  if (!number || *number < min || *number > max) Reject(name, DescribeRange("a number", min, max));
  return *number;
}

size_t Config::Choice(std::string_view name, std::initializer_list<std::string_view> choices,
                      size_t fallback) const {
  if (!Has(name)) return fallback;
  std::vector<std::string> tried;
  for (const std::string_view choice : choices) {
    if (EqualsIgnoreCase(String(name), choice)) return tried.size();
    tried.emplace_back(choice);
  }
  Reject(name, "one of: " + Join(tried, ", "));
}

std::optional<std::string> Config::FindFile(std::string_view name, std::string_view usual_name) const {
  const std::string file = String(name, usual_name);
  if (HasDirectory() && !file.empty() && !file.starts_with('/') && Exists(JoinPath(directory_, file))) {
    return JoinPath(directory_, file);
  }
  if (!Has(name)) return std::nullopt;
  if (!Exists(file)) Reject(name, "a file that exists");
  return file;
}

std::vector<std::pair<std::string, std::string>> Config::Entries(std::string_view prefix) const {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const auto& [name, property] : properties_) {
    if (name.starts_with(prefix)) entries.emplace_back(name, property.value);
  }
  return entries;
}

// Neither XML nor a command line can hold a NUL, so it ends each string.
std::string Config::Serialize() const {
  std::string bytes = directory_ + '\0';
  for (const auto& [name, property] : properties_) {
    bytes += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', name, property.value, property.origin);
  }
  return bytes;
}

Config Config::Deserialize(std::string_view bytes) {
  const auto next = [&bytes] {
    const size_t end = bytes.find('\0');
    if (end == std::string_view::npos) throw DecodeError("the settings are cut short");
    return std::exchange(bytes, bytes.substr(end + 1)).substr(0, end);
  };
  Config config;
  config.directory_ = next();
  while (!bytes.empty()) {
    const std::string_view name = next();
    const std::string_view value = next();
    config.Set(name, value, next());
  }
  return config;
}

}  // namespace nuthatch
