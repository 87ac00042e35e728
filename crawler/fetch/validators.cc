#include "crawler/fetch/validators.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "base/directory.h"
#include "base/strings.h"
#include "crawler/db/compact.h"
#include "crawler/db/page_state.h"
#include "crawler/url/scope.h"
#include "crawler/url/url_plugin.h"
#include "segment/hadoop/codec.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxValidatorBytes = 256;

// A hash of whatever decides which text and links a body gives.
std::string ParsingRules(const Scope& scope, const Config& config) {
  uint32_t hash = Crc32(scope.LinkRulesText());
  for (const char* family : {"parser.", "urlfilter.", "urlnormalizer.", "db.ignore.", "db.max.", "metatags.",
                             "plugin.", "http.content."}) {
    for (const auto& [name, value] : config.Entries(family)) {
      const bool is_resource = name == "parser.workers" || name == "parser.timeout" ||
                               name == "parser.memory.limit.mb" || name == "parser.program";
      // A task on Hadoop has its own copies of files.
      if (!is_resource) hash = Crc32(name.ends_with(".file") ? BaseName(value) : value, Crc32(name, hash));
    }
  }
  for (const std::string& path : UrlRuleFiles(config)) hash = Crc32(ReadFile(path), hash);
  return fmt::format("{:x}", hash);
}

bool IsSendable(std::string_view value) {
  return !value.empty() && value.size() <= kMaxValidatorBytes &&
         std::all_of(value.begin(), value.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

// Apache adds the encoding to the tag that it sends, but compares with the plain one.
std::string TagsToMatch(const std::string& tag) {
  for (const std::string_view suffix : {"-gzip\"", "-br\""}) {
    if (tag.ends_with(suffix)) return fmt::format("{}, {}\"", tag, tag.substr(0, tag.size() - suffix.size()));
  }
  return tag;
}

}  // namespace

Validators::Validators(const std::string& segment, const Scope& scope, const Config& config)
    : rules_(ParsingRules(scope, config)) {
  const std::string path = AbsolutePath(segment);
  if (config.Bool("fetcher.store.content", true)) stored_here_ = fmt::format("{} {}", BaseName(path), rules_);
  if (!config.Bool("http.enable.if.modified.since.header", true)) return;
  for (const std::string& name : SegmentsWithBodies(ParentPath(path)))
    usable_.insert(fmt::format("{} {}", name, rules_));
}

std::vector<std::string> Validators::ConditionsFor(std::string_view datum) const {
  if (!Mentions(datum, kStoredKey)) return {};
  const WritableMap metadata = Decode<CrawlDatum>(datum).metadata;
  // What a hold waits for may be older than what is stored.
  if (metadata.Has(kHeldKey) || !usable_.contains(ValueOr<std::string>(metadata, kStoredKey, ""))) return {};
  std::vector<std::string> headers;
  if (const auto tag = ValueOr<std::string>(metadata, kETagKey, ""); IsSendable(tag)) {
    headers.push_back("If-None-Match: " + TagsToMatch(tag));
  }
  if (const auto date = ValueOr<std::string>(metadata, kLastModifiedKey, ""); IsSendable(date)) {
    headers.push_back("If-Modified-Since: " + date);
  }
  return headers;
}

void Validators::NoteStored(const Metadata& headers, CrawlDatum& fetched) const {
  for (const auto& [header, key] : {std::pair("ETag", kETagKey), {"Last-Modified", kLastModifiedKey}}) {
    if (stored_here_.empty() || !IsSendable(headers.Get(header))) continue;
    fetched.metadata.Set(key, std::string(headers.Get(header)));
    fetched.metadata.Set(kStoredKey, stored_here_);
  }
}

}  // namespace nuthatch
