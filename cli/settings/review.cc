#include "cli/settings/review.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "base/xml.h"
#include "cli/help/suggestion.h"
#include "cli/settings/known_properties.h"
#include "cli/settings/nutch_defaults.h"
#include "crawler/url/plugins.h"
#include "crawler/url/rule_source.h"
#include "crawler/url/url_plugin.h"

namespace nuthatch {
namespace {

using Remarks = std::vector<std::string>;

// Nutch's plugins, other than the URL rules', whose work is built in.
constexpr std::string_view kBuiltInPlugins =
    "nutch-extensionpoints lib-http lib-nekohtml lib-regex-filter lib-xml protocol-http protocol-httpclient "
    "protocol-okhttp urlfilter-validator urlnormalizer-basic urlnormalizer-pass parse-html parse-tika "
    "parse-text parse-zip parse-metatags urlmeta index-metadata "
    "language-identifier scoring-opic scoring-depth index-basic index-anchor index-more indexer-solr "
    "indexer-elastic indexer-opensearch-1x";

// The names that "a|b-(c|d)" spells out. Reads to the end or to a bracket that it did not open.
std::vector<std::string> Alternatives(std::string_view& expression) {
  constexpr size_t kMaxNames = 1000;
  std::vector<std::string> all;
  std::vector<std::string> branch = {""};
  while (!expression.empty()) {
    const char c = std::exchange(expression, expression.substr(1))[0];
    if (c == ')') break;
    if (c == '|') {
      all.insert(all.end(), branch.begin(), branch.end());
      branch = {""};
    } else if (!IsAsciiSpace(c)) {
      if (c == '(' && expression.starts_with("?:")) expression.remove_prefix(2);
      const std::vector<std::string> tails =
          c == '(' ? Alternatives(expression) : std::vector{std::string(1, c)};
      for (const std::string& head : std::exchange(branch, {})) {
        for (size_t i = 0; i < tails.size() && branch.size() < kMaxNames; ++i)
          branch.push_back(head + tails[i]);
      }
    }
  }
  all.insert(all.end(), branch.begin(), branch.end());
  return all;
}

void ReviewPlugins(const Config& config, Remarks& remarks) {
  const PluginChoice choice(config);  // Refuses a faulty expression, and so one that is nested very deeply.
  std::vector<std::string_view> ours = UrlPluginNames();
  for (const std::string_view name : Split(kBuiltInPlugins, ' ')) ours.push_back(name);
  const std::string includes = config.String("plugin.includes");
  std::string_view rest = includes;
  std::vector<std::string> lacking = Alternatives(rest);
  std::erase_if(lacking, [&](const std::string& name) {
    const bool is_pattern = name.find_first_of("*+?[") != std::string::npos;
    return name.empty() || std::count(ours.begin(), ours.end(), name) > 0 ||
           (!is_pattern && !choice.Has(name));
  });
  if (!lacking.empty()) {
    remarks.push_back(fmt::format("{}: plugin.includes asks for what Nuthatch does not have: {}",
                                  config.Origin("plugin.includes"), Join(lacking, ", ")));
  }
  for (const auto& [property, plugin] : IdleRuleProperties(config)) {
    remarks.push_back(fmt::format("{}: {} has no effect, as plugin.includes leaves out {}",
                                  config.Origin(property), property, plugin));
  }
}

void ReviewProperties(const Config& config, Remarks& remarks) {
  std::string used_as_variables;
  if (const std::string site = JoinPath(config.Directory(), "nutch-site.xml");
      config.HasDirectory() && Exists(site)) {
    ForEachXmlRecord(site, "property", [&](const XmlRecord& record) {
      if (const auto value = record.fields.find("value"); value != record.fields.end())
        used_as_variables += value->second;
    });
  }
  for (const auto& [name, value] : config.Entries("")) {
    if (value.empty() || IsHonoured(name) || IsNutchDefault(name, value)) continue;
    if (used_as_variables.contains("${" + name + "}")) continue;
    const std::optional<std::string_view> usual = NutchDefault(name);
    if (usual == "${fetcher.server.delay}" && value == config.String("fetcher.server.delay")) continue;
    if (MeansNothingHere(name) || IsAlwaysSo(name, value)) continue;
    remarks.push_back(fmt::format("{}: {} is not a setting of Nuthatch's, and has no effect{}",
                                  config.Origin(name), name,
                                  usual ? "" : DidYouMean(name, HonouredProperties())));
  }
}

// Nutch's defaults are not ours, so that file is not read; but people do edit it.
void ReviewDefaultsFile(const Config& config, Remarks& remarks) {
  const std::string path = JoinPath(config.Directory(), "nutch-default.xml");
  if (!Exists(path)) return;
  std::vector<std::string> edited;
  ForEachXmlRecord(path, "property", [&](const XmlRecord& record) {
    if (!record.fields.contains("name") || !record.fields.contains("value")) return;
    const std::string_view name = Trim(record.fields.at("name"));
    const std::string_view value = Trim(record.fields.at("value"));
    if (value.empty() || value.starts_with("Nutch-") || config.Has(name) || IsNutchDefault(name, value))
      return;
    if (NutchDefault(name) || (IsHonoured(name) && !MeansNothingHere(name))) edited.emplace_back(name);
  });
  if (edited.empty()) return;
  remarks.push_back(
      fmt::format("{} is not read; set these, which differ from Nutch 1.22's, in nutch-site.xml: {}", path,
                  Join(edited, ", ")));
}

// Files that Nutch reads with no setting or plugin of their own to give them away.
void ReviewOtherFiles(const Config& config, Remarks& remarks) {
  for (const auto& [property, name] :
       {std::pair("http.agent.host.cookie.file", "cookies.txt"),
        {"http.auth.file", "httpclient-auth.xml"},
        {"db.fetch.schedule.adaptive.host.file", "adaptive-host-specific-intervals.txt"}}) {
    const std::string path = JoinPath(config.Directory(), name);
    if (IsHonoured(property) || !Exists(path)) continue;
    bool in_use = false;
    if (path.ends_with(".xml")) {
      ForEachXmlRecord(path, "credentials", [&in_use](const XmlRecord&) { in_use = true; });
    } else {
      RuleSource(path).ForEachLine([&in_use](std::string_view line, uint64_t) {
        const std::string_view host = SplitFirstWord(line).first;
        in_use |= !host.ends_with(".example.com") && !host.ends_with(".apache.org");  // Nutch's samples.
      });
    }
    if (in_use) remarks.push_back(path + " is not read, and has no effect");
  }
}

}  // namespace

std::vector<std::string> ReviewSettings(const Config& config) {
  Remarks remarks;
  ReviewProperties(config, remarks);
  ReviewPlugins(config, remarks);
  if (config.HasDirectory()) {
    for (const auto review : {ReviewDefaultsFile, ReviewOtherFiles}) {
      try {
        review(config, remarks);
      } catch (const Error& error) {
        remarks.emplace_back(error.what());  // No command needs these files, so none stops for them.
      }
    }
  }
  return remarks;
}

}  // namespace nuthatch
