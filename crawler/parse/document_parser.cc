#include "crawler/parse/document_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "base/error.h"
#include "base/strings.h"
#include "crawler/parse/directives.h"
#include "crawler/parse/page_facts.h"
#include "crawler/robots/agent_names.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

// A page that moves on within this time is a redirect rather than, say, a session's timeout.
constexpr int kPromptRefreshSeconds = 5;

std::vector<std::string> MetaTagNames(const Config& config) {
  const std::string list = ToLowerAscii(config.String("metatags.names"));
  const std::vector<std::string_view> names = Split(list, ',');
  return {names.begin(), names.end()};
}

// What goes with the text, as page_facts.h reads it.
void AddFacts(const Page& page, Metadata& metadata) {
  const auto set = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) metadata.Set(key, value);
  };
  set(kBoilerplateKey, FormatRanges(page.boilerplate));
  set(kUnquotableKey, FormatRanges(page.unquotable));
  set(kPublishedKey, page.published);
  set(kLeadingTimeKey, page.leading_time);
  set(kLanguageKey, page.language);
  set(kLossKey, page.loss);
  for (const auto& [name, value] : page.fields) metadata.Add(std::string(kFieldKeyPrefix) + name, value);
}

// A browser sends a link's query in the page's encoding, and servers count on it.
void EncodeQuery(std::string& link, const Encoding& encoding) {
  if (&encoding == &Encoding::Utf8() || encoding.IsUtf16()) return;
  const size_t query = link.find('?');
  if (query == std::string::npos) return;
  link.replace(query, std::string::npos, encoding.FromUtf8(std::string_view(link).substr(query)));
}

RobotsDirectives DirectivesOf(const Page& page, const Metadata& headers,
                              const std::vector<std::string>& agents) {
  RobotsDirectives directives;
  for (const std::string_view header : headers.GetAll("X-Robots-Tag")) directives.Add(header, agents);
  for (const auto& [name, value] : page.meta_tags) {
    if (name == "robots" || IsOneOf(name, agents)) directives.Add(value, agents);
  }
  return directives;
}

// A page must not write the keys by which Nutch and we describe it.
bool IsReservedName(std::string_view name) { return name.starts_with("nutch.") || name.starts_with('_'); }

// Empty if the page names none, or itself.
std::string CanonicalOf(const Page& page, const Content& content, const std::string& base) {
  std::string url;
  bool resolved = false;
  for (const std::string_view header : content.metadata.GetAll("Link")) {
    const std::optional<std::string_view> target = CanonicalOfLinkHeader(header);
    if (target && !resolved) resolved = ResolveUrl(content.url, *target, url);
  }
  if (page.canonical && !resolved) resolved = ResolveUrl(base, *page.canonical, url);
  return resolved && NormalizeUrl(url) && url != content.url ? url : std::string();
}

}  // namespace

DocumentParser::DocumentParser(const Config& config, LinkRules::Options options)
    : link_rules_(config, options),
      agents_(AgentNames(config)),
      reader_(config),
      meta_tag_names_(MetaTagNames(config)),
      max_outlinks_(config.Int("db.max.outlinks.per.page", -1, -1)),
      skip_truncated_(config.Bool("parser.skip.truncated", false)) {}

ParsedDocument DocumentParser::Fail(const Content& content, ParseStatus::Minor kind, std::string_view reason,
                                    ParseReport& report, const std::vector<std::string>& agents) {
  report.failed.Add(reason, content.url);
  ParsedDocument document;
  document.data.status = {ParseStatus::Major::kFailed, kind, {std::string(reason)}};
  document.data.content_metadata = content.metadata;
  if (DirectivesOf({}, content.metadata, agents).noindex)
    document.data.parse_metadata.Set("robots", "noindex");
  return document;
}

ParsedDocument DocumentParser::Parse(const Content& content, const Scope& scope, ParseReport& report) const {
  if (skip_truncated_ && content.metadata.Get(kTruncatedKey) == "true") {
    return Fail(content, ParseStatus::Minor::kTruncated, "cut short (parser.skip.truncated)", report,
                agents_);
  }
  Page page;
  try {
    page = reader_.Read(content);
  } catch (const Error& error) {
    const bool was_cut = content.metadata.Get(kTruncatedKey) == "true";
    const bool at_limit = content.metadata.Get(kTruncationReasonKey) == "length";
    const char* cut = at_limit ? ", cut at http.content.limit" : ", cut short";
    return Fail(content, was_cut ? ParseStatus::Minor::kTruncated : ParseStatus::Minor::kInvalidFormat,
                std::string(error.what()) + (was_cut ? cut : ""), report, agents_);
  }
  if (!page.loss.empty()) report.partial.Add(page.loss, content.url);
  const RobotsDirectives directives = DirectivesOf(page, content.metadata, agents_);

  ParsedDocument document;
  document.data.content_metadata = content.metadata;
  Metadata& metadata = document.data.parse_metadata;
  AddMetadata(page, metadata);
  if (page.media_type != MediaTypeOf(document.data)) metadata.Set(kMediaTypeKey, page.media_type);
  if (directives.nosnippet) metadata.Set(kNoSnippetKey, "true");
  if (directives.noarchive) metadata.Set(kCachingForbiddenKey, "content");
  if (directives.noindex) {
    metadata.Set("robots", "noindex");
  } else {
    AddFacts(page, metadata);
    document.data.title = std::move(page.title);
    document.text.text = std::move(page.text);
  }

  LinkContext context{
      content.url, {}, page.encoding != nullptr ? *page.encoding : Encoding::Utf8(), scope, report};
  if (std::string base; ResolveUrl({}, content.base, base)) {
    if (!page.base || !ResolveUrl(base, *page.base, context.base)) context.base = base;
  }
  if (const std::string canonical = CanonicalOf(page, content, context.base); !canonical.empty()) {
    metadata.Set(kCanonicalKey, canonical);
  }
  if (!directives.nofollow) AddOutlinks(page.links, context, document);
  AddRefresh(page.refresh ? *page.refresh : content.metadata.Get("Refresh"),
             !content.metadata.Get(kSeedKey).empty(), context, document);
  ++report.parsed;
  return document;
}

void DocumentParser::AddMetadata(const Page& page, Metadata& metadata) const {
  for (const auto& [name, value] : page.meta_tags) {
    if (!IsReservedName(name)) metadata.Add(name, value);
    if (IsOneOf(name, meta_tag_names_) || IsOneOf("*", meta_tag_names_))
      metadata.Add("metatag." + name, value);
  }
  if (page.encoding == nullptr) return;
  metadata.Set("CharEncodingForConversion", page.encoding->name);
  metadata.Set("OriginalCharEncoding", page.encoding->name);
}

void DocumentParser::AddOutlinks(std::vector<Page::Link>& links, const LinkContext& context,
                                 ParsedDocument& document) const {
  std::vector<Link>& outlinks = document.data.outlinks;
  outlinks.reserve(std::min(links.size(), max_outlinks_));
  document.links_found = links.size();
  if (links.size() == kMaxPageLinks) {
    context.report.links_left_out.Add(fmt::format("all past a page's first {}", kMaxPageLinks), context.url);
  }
  std::string target;
  for (Page::Link& link : links) {
    EncodeQuery(link.target, context.encoding);
    // As in Nutch, a link to the page itself is dropped only if it has no fragment.
    if (!ResolveUrl(context.base, link.target, target) || target == context.url) continue;
    if (const auto refusal = link_rules_.Check(context.scope, context.url, target, LinkRules::Step::kLink)) {
      context.report.CountRefusedLink(target, *refusal);
    } else if (outlinks.size() == max_outlinks_) {
      context.report.links_left_out.Add("past db.max.outlinks.per.page", target);
    } else {
      outlinks.push_back({target, std::move(link.anchor)});
    }
  }
}

void DocumentParser::AddRefresh(std::string_view content, bool is_seed, const LinkContext& context,
                                ParsedDocument& document) const {
  const std::optional<Refresh> refresh = ParseRefresh(content);
  std::string target;
  if (!refresh || !ResolveUrl(context.base, refresh->target, target) || !NormalizeUrl(target)) return;
  if (target == context.url) return;
  document.data.status.minor = ParseStatus::Minor::kRedirect;
  document.data.status.args = {target, std::to_string(refresh->seconds)};

  const bool prompt = refresh->seconds < kPromptRefreshSeconds;
  const auto step = is_seed && prompt ? LinkRules::Step::kSeedRedirect : LinkRules::Step::kRedirect;
  if (const auto refusal = link_rules_.Check(context.scope, context.url, target, step)) {
    return context.report.CountRefusedLink(target, *refusal);
  }
  CrawlDatum datum{.status = CrawlStatus::kLinked};
  if (const std::string_view name = RepresentativeUrl(context.url, target, prompt); name != target) {
    datum.metadata.Set(kRepresentativeUrlKey, std::string(name));
  }
  if (step == LinkRules::Step::kSeedRedirect) datum.metadata.Set(kSeedKey, std::string());
  document.refresh = {std::move(target), std::move(datum)};
}

}  // namespace nuthatch
