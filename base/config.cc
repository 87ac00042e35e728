#include "base/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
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

std::optional<std::string> EnvironmentValue(std::string_view name) {
  const char* value = std::getenv(std::string(name).c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

// The environment's variables, and the Java system properties that settings tend to use.
std::optional<std::string> OutsideVariable(std::string_view name) {
  if (name.starts_with("user.")) {
    name.remove_prefix(5);
    if (name == "dir") return std::filesystem::current_path().string();
    return name == "home"   ? EnvironmentValue("HOME")
           : name == "name" ? EnvironmentValue("USER")
                            : std::nullopt;
  }
  if (!name.starts_with("env.")) return std::nullopt;
  name.remove_prefix(4);
  const size_t dash = name.find('-');
  if (dash == std::string_view::npos) return EnvironmentValue(name);
  const bool also_if_empty = name.substr(0, dash).ends_with(':');
  std::optional<std::string> value = EnvironmentValue(name.substr(0, dash - (also_if_empty ? 1 : 0)));
  return value && !(also_if_empty && value->empty()) ? value : std::string(name.substr(dash + 1));
}

}  // namespace

Config Config::FromDirectory(const std::string& directory) {
  RequireDirectory(directory, "configuration directory");
  Config config;
  config.directory_ = directory;
  config.ReadSiteFile(JoinPath(directory, "nutch-site.xml"));
  return config;
}

void Config::ReadSiteFile(const std::string& path) {
  if (!Exists(path)) return;
  std::set<std::string, std::less<>> finals;
  ForEachXmlRecord(path, "property", [&](const XmlRecord& record) {
    const auto name = record.fields.find("name");
    if (name == record.fields.end()) throw Error(record.place + ": the property has no <name>");
    if (finals.contains(Trim(name->second))) return;
    const auto value = record.fields.find("value");
    if (value != record.fields.end()) Set(name->second, value->second, record.place);
    const auto is_final = record.fields.find("final");
    if (is_final != record.fields.end() && Trim(is_final->second) == "true")
      finals.emplace(Trim(name->second));
  });
}

void Config::Set(std::string_view name, std::string_view value, std::string_view origin) {
  properties_[std::string(Trim(name))] = {std::string(Trim(value)), std::string(origin)};
}

void Config::SetDefault(std::string_view name, std::string_view value) {
  if (!Has(name)) Set(name, value, "default");
}

void Config::ExpandVariables() {
  constexpr int kMaxSubstitutions = 100;
  const auto stated = properties_;
  for (auto& [name, property] : properties_) {
    std::string& text = property.value;
    int substitutions = 0;
    for (size_t end = text.find('}'); end != std::string::npos; end = text.find('}', end)) {
      const size_t start = text.rfind("${", end);
      std::optional<std::string> value;
      if (start != std::string::npos) {
        const std::string_view variable = std::string_view(text).substr(start + 2, end - start - 2);
        const auto found = stated.find(variable);
        value = found != stated.end() ? found->second.value : OutsideVariable(variable);
      }
      if (!value) {  // No variable can end before the next one begins.
        end = text.find("${", end);
        continue;
      }
      if (++substitutions > kMaxSubstitutions) {
        throw Error(fmt::format("{}: the variables in {} refer to each other without end, or number over {}",
                                property.origin, name, kMaxSubstitutions));
      }
      text.replace(start, end + 1 - start, *value);
      end = start;
    }
  }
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
  std::string file = String(name, usual_name);
  if (HasDirectory() && !file.empty() && !file.starts_with('/') && Exists(JoinPath(directory_, file))) {
    return JoinPath(directory_, file);
  }
  if (!Has(name)) return std::nullopt;
  if (!Exists(file)) Reject(name, "a file that exists");
  return file;
}

void Config::MoveFiles(const std::string& directory,
                       const std::function<void(const std::string&, const std::string&)>& copy) {
  const auto is_local_file = [](const std::string& path) {
    return !IsRemote(path) && std::filesystem::is_regular_file(path);
  };
  std::set<std::string> secret;
  for (auto& [name, property] : properties_) {
    if (name.ends_with(".ca.extra")) {  // A list.
      std::vector<std::string> copies;
      for (const std::string_view path : Split(property.value, ',')) {
        copies.push_back(JoinPath(directory, fmt::format("{}-{}", name, copies.size())));
        copy(std::string(path), copies.back());
      }
      property.value = Join(copies, ",");
    }
    if (!name.ends_with(".file") || property.value.empty()) continue;
    const std::string inside = JoinPath(directory_, property.value);
    const std::string path = !property.value.starts_with('/') && Exists(inside) ? inside : property.value;
    if (!is_local_file(path)) continue;
    if (name.ends_with(".token.file") || name.ends_with(".key.file")) {
      secret.insert(AbsolutePath(path));
      continue;
    }
    property.value = JoinPath(JoinPath(directory, name), BaseName(path));
    copy(path, property.value);
  }
  if (!HasDirectory()) return;
  for (const std::string& name : ListDirectory(directory_)) {
    const std::string path = JoinPath(directory_, name);
    const bool is_usual = name.ends_with(".txt") || name.ends_with(".xml") || name.ends_with(".conf");
    if (is_usual && is_local_file(path) && !secret.contains(AbsolutePath(path)))
      copy(path, JoinPath(JoinPath(directory, "conf"), name));
  }
  directory_ = JoinPath(directory, "conf");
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
