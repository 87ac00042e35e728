#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "crawler/parse/documents/document_reader.h"
#include "crawler/parse/encoding.h"
#include "crawler/parse/page.h"
#include "crawler/parse/parse_report.h"
#include "crawler/url/link_rules.h"
#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"

namespace nuthatch {

// Nutch's key, among a page's headers, for a body that was cut at the size limit.
inline constexpr std::string_view kTruncatedKey = "http.content.truncated";
inline constexpr std::string_view kTruncationReasonKey = "http.content.truncated.reason";

struct ParsedDocument {
  ParseData data;  // Its outlinks are normalised and filtered.
  ParseText text;
  size_t links_found = 0;  // Before filtering.

  // The target of a meta refresh and its `linked` datum, if the crawl may go there.
  std::optional<std::pair<std::string, CrawlDatum>> refresh;
};

// Turns a fetched document into its text, title and outlinks. Thread-safe.
class DocumentParser {
 public:
  DocumentParser(const Config& config, LinkRules::Options options);

  ParsedDocument Parse(const Content& content, const Scope& scope, ParseReport& report) const;

  // The empty result for a document that could not be parsed. It keeps a header's noindex, for all or for
  // one of `agents`.
  static ParsedDocument Fail(const Content& content, ParseStatus::Minor kind, std::string_view reason,
                             ParseReport& report, const std::vector<std::string>& agents = {});

 private:
  // What a page's links are resolved and judged against.
  struct LinkContext {
    const std::string& url;
    std::string base;
    const Encoding& encoding;
    const Scope& scope;
    ParseReport& report;
  };

  void AddMetadata(const Page& page, Metadata& metadata) const;
  void AddOutlinks(std::vector<Page::Link>& links, const LinkContext& context,
                   ParsedDocument& document) const;
  void AddRefresh(std::string_view content, bool is_seed, const LinkContext& context,
                  ParsedDocument& document) const;

  LinkRules link_rules_;
  std::vector<std::string> agents_;
  DocumentReader reader_;
  std::vector<std::string> meta_tag_names_;
  size_t max_outlinks_;
  bool skip_truncated_;
};

}  // namespace nuthatch
