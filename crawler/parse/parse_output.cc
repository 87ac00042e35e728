#include "crawler/parse/parse_output.h"

#include <openssl/evp.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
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
    if (is_new) scores.push_back({link.url, 0});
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
  records.AddParse(url, {.status = CrawlStatus::kSignature, .fetch_time = now, .signature = signature});
  if (document.data.parse_metadata.Get("robots") == "noindex") {
    CrawlDatum mark{.status = CrawlStatus::kParseMeta, .fetch_time = now};
    mark.metadata.Set(kNoIndexKey, ParseInt(headers.Get(kFetchTimeKey)).value_or(0));
    records.AddParse(url, mark);
  }
  if (document.refresh) {
    document.refresh->second.fetch_time = now;
    records.AddParse(document.refresh->first, document.refresh->second);
  }

  const auto score = static_cast<float>(ParseDouble(headers.Get(kScoreKey)).value_or(0));
  CrawlDatum linked{
      .status = CrawlStatus::kLinked, .fetch_time = now, .fetch_interval = options.fetch_interval};
  if (!headers.Get(kRepeatedLinkKey).empty()) linked.metadata.Set(kRepeatedLinkKey, std::string());
  for (const LinkScore& link : ShareScore(url, score, document, options)) {
    linked.score = link.score;
    records.AddParse(link.url, linked);
  }
  records.AddParseText(url, document.text);  // Last, so that a large one is never moved to make room.
}

}  // namespace nuthatch
