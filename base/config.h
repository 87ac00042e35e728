#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

// Named properties, from nutch-site.xml and -D. Read them once into a typed struct. An empty value counts
// as unset; a bad one throws an Error that names the property, where it was set and what would do.
class Config {
 public:
  // Reads nutch-site.xml, if there is one, and looks for rule files there. Nutch's own defaults, in
  // nutch-default.xml, are not read.
  static Config FromDirectory(const std::string& directory);

  // Adds the properties of a file in Hadoop's form, if it is there.
  void ReadSiteFile(const std::string& path);

  // `origin` says where the user set it.
  void Set(std::string_view name, std::string_view value, std::string_view origin = "-D");

  // Sets a property that is unset.
  void SetDefault(std::string_view name, std::string_view value);

  // Replaces ${name}, ${env.NAME} and ${env.NAME:-fallback} in every value, as Hadoop does; one that names
  // nothing stays as it is. Call it once all that the user set is in.
  void ExpandVariables();

  bool Has(std::string_view name) const { return Find(name) != nullptr; }

  // Where the property was set. Precondition: Has(name).
  const std::string& Origin(std::string_view name) const { return Find(name)->origin; }

  std::string String(std::string_view name, std::string_view fallback = {}) const;
  bool Bool(std::string_view name, bool fallback) const;
  int64_t Int(std::string_view name, int64_t fallback, int64_t min = std::numeric_limits<int64_t>::min(),
              int64_t max = std::numeric_limits<int64_t>::max()) const;
  double Double(std::string_view name, double fallback, double min = std::numeric_limits<double>::lowest(),
                double max = std::numeric_limits<double>::max()) const;

  // The position of the value among `choices`, ignoring case.
  size_t Choice(std::string_view name, std::initializer_list<std::string_view> choices,
                size_t fallback) const;

  // Throws the error for a bad value. Precondition: Has(name).
  [[noreturn]] void Reject(std::string_view name, std::string_view expected) const;

  // Whether a Nutch configuration directory is in use.
  bool HasDirectory() const { return !directory_.empty(); }
  const std::string& Directory() const { return directory_; }

  // The path of the file that the property names, in the configuration directory or else as given; it must
  // exist. With the property unset, `usual_name` in the configuration directory, if it is there.
  std::optional<std::string> FindFile(std::string_view name, std::string_view usual_name) const;

  // Makes FindFile find copies. `copy(path, new_path)` is called for each local file that it could give, but
  // for keys and tokens. The new paths lie under `directory`.
  void MoveFiles(const std::string& directory,
                 const std::function<void(const std::string&, const std::string&)>& copy);

  // The names that start with `prefix`, with their values.
  std::vector<std::pair<std::string, std::string>> Entries(std::string_view prefix) const;

  // For handing the settings to another process of the same build.
  std::string Serialize() const;
  static Config Deserialize(std::string_view bytes);

 private:
  struct Property {
    std::string value;
    std::string origin;
  };

  const Property* Find(std::string_view name) const;

  std::map<std::string, Property, std::less<>> properties_;
  std::string directory_;
};

}  // namespace nuthatch
