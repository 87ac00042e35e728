#include "crawler/parse/parse_output.h"

#include <openssl/evp.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "crawler/parse/page_facts.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

std::string Md5Of(std::string_view bytes) {
  std::string digest(16, '\0');
  auto* out = reinterpret_cast<unsigned char*>(digest.data());
  if (EVP_Digest(bytes.data(), bytes.size(), out, nullptr, EVP_md5(), nullptr) != 1) {
    throw Error("OpenSSL offers no MD5, which page signatures need");
  }
  return digest;
}

// What the crawldb keeps of a parse.
void AddSignature(std::string_view url, const ParsedDocument& document, const std::string& signature,
                  int64_t fetched, PageRecords& records) {
  const ParseData& data = document.data;
  CrawlDatum signed_page{.status = CrawlStatus::kSignature, .fetch_time = fetched, .signature = signature};
  const bool is_noindex = data.parse_metadata.Get("robots") == "noindex";
  if (data.status.Succeeded()) {
    signed_page.metadata.Set(kTextKey, TextMark(document.text.text));
  } else {
    signed_page.metadata.Set(kFaultKey, "not parsed: " + Join(data.status.args, "; "));
  }
  const bool is_cut = data.content_metadata.Get(kTruncatedKey) == "true";
  if (const std::string_view loss =
          is_cut ? "it is longer than http.content.limit" : data.parse_metadata.Get(kLossKey);
      !loss.empty()) {
    signed_page.metadata.Set(kPartialKey, std::string(loss));
  }
  if (is_noindex) signed_page.metadata.Set(kFaultKey, std::string(kNoIndexFault));
  if (!data.parse_metadata.Get(kSitemapKey).empty()) signed_page.metadata.Set(kSitemapKey, std::string());
  records.AddParse(url, signed_page);
  if (!is_noindex) return;
  CrawlDatum mark{.status = CrawlStatus::kParseMeta, .fetch_time = fetched};
  mark.metadata.Set(kNoIndexKey, ParseInt(data.content_metadata.Get(kFetchTimeKey)).value_or(0));
  records.AddParse(url, mark);
}

// What a page hands on to where it leads, `steps` links away.
WritableMap HandedOn(const Metadata& headers, int32_t steps) {
  WritableMap metadata;
  if (const auto depth = ParseInt(headers.Get(kDepthKey)))
    metadata.Set(kDepthKey, static_cast<int32_t>(*depth + steps));
  for (const auto& [name, value] : headers.Entries()) {
    if (name.starts_with(kInheritedPrefix)) metadata.Set(name.substr(kInheritedPrefix.size()), value);
  }
  if (!headers.Get(kImportedKey).empty()) metadata.Set(kImportedKey, std::string());
  return metadata;
}

}  // namespace

ParseOutputOptions::ParseOutputOptions(const Config& config)
    : sign_text(
          config.Choice("db.signature.class",
                        {"org.apache.nutch.crawl.MD5Signature", "org.apache.nutch.crawl.TextMD5Signature"},
                        0) == 1),
      fetch_interval(config.Int("db.fetch.interval.default", kSecondsPerDay, 0, INT32_MAX)),
      internal_link_factor(config.Double("db.score.link.internal", 1, 0)),
      external_link_factor(config.Double("db.score.link.external", 1, 0)),
      count_filtered_links(config.Bool("db.score.count.filtered", false)) {}

std::string SignatureOf(const Content& content, const ParseText& text, const ParseOutputOptions& options) {
  if (options.sign_text && !text.text.empty()) return Md5Of(text.text);
  return Md5Of(content.body.empty() ? content.url : content.body);
}

std::vector<LinkScore> ShareScore(std::string_view url, float score, const ParsedDocument& document,
                                  const ParseOutputOptions& options) {
  const std::vector<Link>& outlinks = document.data.outlinks;
  if (outlinks.empty()) return {};
  const float share =
      score / static_cast<float>(options.count_filtered_links ? document.links_found : outlinks.size());
  const std::string_view host = HostOf(url);

  std::vector<LinkScore> scores;
  boost::unordered_flat_map<std::string_view, size_t, StringHash> positions(outlinks.size());
  for (const Link& link : outlinks) {
    const auto [found, is_new] = positions.try_emplace(link.url, scores.size());
    if (is_new) scores.push_back({link.url, 0, &link.metadata});
    scores[found->second].score += 1;
  }
  for (LinkScore& link : scores) {
    link.score *=
        share * (HostOf(link.url) == host ? options.internal_link_factor : options.external_link_factor);
  }
  return scores;
}

void AddParseRecords(std::string_view url, ParsedDocument document, const std::string& signature,
                     const ParseOutputOptions& options, PageRecords& records) {
  const int64_t now = NowMillis();
  Metadata& headers = document.data.content_metadata;
  headers.Set(kSignatureKey, ToHex(signature));
  records.AddParseData(url, document.data);
  // updatedb takes the latest, and an import parses a page's versions in any order.
  AddSignature(url, document, signature, ParseInt(headers.Get(kFetchTimeKey)).value_or(now), records);
  if (document.refresh) {
    document.refresh->second.fetch_time = now;
    document.refresh->second.metadata.SetAll(HandedOn(headers, 1));
    records.AddParse(document.refresh->first, document.refresh->second);
  }

  const auto score = static_cast<float>(ParseDouble(headers.Get(kScoreKey)).value_or(0));
  // The parts of a sitemap index lie at its own depth.
  const bool is_index =
      !document.data.outlinks.empty() && document.data.outlinks[0].metadata.Has(kSitemapKey);
  CrawlDatum linked{.status = CrawlStatus::kLinked,
                    .fetch_time = now,
                    .fetch_interval = options.fetch_interval,
                    .metadata = HandedOn(headers, is_index ? 0 : 1)};
  if (!headers.Get(kRepeatedLinkKey).empty() || !document.data.parse_metadata.Get(kSitemapKey).empty()) {
    linked.metadata.Set(kRepeatedLinkKey, std::string());
  }
  for (const LinkScore& link : ShareScore(url, score, document, options)) {
    linked.score = link.score;
    if (link.metadata->Empty()) {
      records.AddParse(link.url, linked);
      continue;
    }
    CrawlDatum marked = linked;
    marked.metadata.SetAll(*link.metadata);
    records.AddParse(link.url, marked);
  }
  records.AddParseText(url, document.text);  // Last, so that a large one is never moved to make room.
}

}  // namespace nuthatch
