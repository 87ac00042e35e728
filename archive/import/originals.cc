#include "archive/import/originals.h"

#include "archive/digest.h"
#include "archive/import/record_capture.h"
#include "base/directory.h"
#include "base/strings.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/headers.h"

namespace nuthatch::archive {
namespace {

std::string UrlOfOriginal(const Record& revisit) {
  const std::string_view url = UriField(revisit, "WARC-Refers-To-Target-URI");
  return std::string(url.empty() ? UriField(revisit, "WARC-Target-URI") : url);
}

}  // namespace

Originals::Originals(const std::string& segments_directory, const CaptureEncoder& encoder)
    : catalog_(segments_directory), encoder_(encoder) {
  catalog_.Refresh();
}

std::optional<Capture> Originals::Complete(const Record& revisit) {
  const std::optional<Catalog::Match> match = Match(revisit);
  std::optional<Capture> original = match ? Read(*match) : std::nullopt;
  if (!original) return std::nullopt;
  // Some writers give the digest of the revisit's own empty payload.
  if (const auto dated = original->body.empty() ? MatchByDate(revisit) : std::nullopt)
    original = Read(*dated);
  if (!original) return std::nullopt;
  Capture capture = CaptureOfRecord(revisit, 0);
  capture.body = std::move(original->body);
  capture.truncated = original->truncated;
  if (HasHttpHead(revisit)) return capture;

  // A body is the same anywhere, but a status and headers are true only of their own URL.
  const std::string url = encoder_.KeyOf(capture.url);
  std::optional<Capture> own = EarlierWithBody(url, capture);
  if (!own && original->url != url) {
    if (original->status != 200) return std::nullopt;
    capture.headers = {};
    if (const auto type = original->headers.Get("Content-Type"); !type.empty())
      capture.AddHeader("Content-Type", type);
    return capture;
  }
  Capture& source = own ? *own : *original;
  capture.status = source.status;
  capture.headers = std::move(source.headers);
  return capture;
}

std::optional<Catalog::Match> Originals::Match(const Record& revisit) {
  std::string url = UrlOfOriginal(revisit);
  static_cast<void>(NormalizeUrl(url));
  if (auto match = catalog_.WithAlias(UriField(revisit, "WARC-Refers-To"), url)) return match;
  const auto match = catalog_.WithAlias(NormalDigest(revisit.fields.Get("WARC-Payload-Digest")), url);
  return match ? match : MatchByDate(revisit);
}

std::optional<Catalog::Match> Originals::MatchByDate(const Record& revisit) {
  const std::optional<int64_t> time = ParseArchiveDate(revisit.fields.Get("WARC-Refers-To-Date"));
  if (!time) return std::nullopt;
  const std::string url = encoder_.KeyOf(UrlOfOriginal(revisit));
  const int64_t last = *time % 1000 == 0 ? *time + 999 : *time;
  auto match = catalog_.Latest(url, CatalogKey::OfPage(url), last);
  return match && match->time >= *time ? match : std::nullopt;
}

std::optional<Capture> Originals::Read(const Catalog::Match& match) {
  constexpr size_t kMaxOpenTables = 64;
  if (tables_.size() == kMaxOpenTables) tables_.clear();
  const std::string table = JoinPath(match.segment, kContent);
  std::vector<Content> found =
      tables_.try_emplace(table, table, Content::kJavaClass).first->second.Find<Content>(match.url);
  // They are oldest first. A capture that repeats the one before it has no content of its own.
  std::erase_if(found, [&](const Content& content) {
    return ParseInt(content.metadata.Get(kFetchTimeKey)) > match.time;
  });
  if (found.empty()) return std::nullopt;

  const Metadata& notes = found.back().metadata;
  Capture capture{.url = match.url,
                  .status = static_cast<int>(ParseInt(notes.Get(kProtocolCodeKey)).value_or(200)),
                  .body = std::move(found.back().body),
                  .truncated = !notes.Get(kTruncatedKey).empty()};
  for (const auto& [name, value] : notes.Entries()) {
    if (!IsCrawlerNote(name)) capture.headers.Add(name, value);
  }
  // A merge may have dropped the content and left another version's.
  const auto same = catalog_.Latest(match.url, CatalogKey::OfVersion(match.url, capture), match.time);
  return same && same->time == match.time ? std::optional(std::move(capture)) : std::nullopt;
}

std::optional<Capture> Originals::EarlierWithBody(const std::string& url, const Capture& revisit) {
  constexpr int kMaxCapturesTried = 16;
  int64_t time = revisit.time.value_or(0);
  for (int tried = 0; tried < kMaxCapturesTried; ++tried) {
    const std::optional<Catalog::Match> match = catalog_.Latest(url, CatalogKey::OfPage(url), time);
    if (!match) break;
    if (std::optional<Capture> earlier = Read(*match); earlier && earlier->body == revisit.body)
      return earlier;
    time = match->time - 1;
  }
  return std::nullopt;
}

}  // namespace nuthatch::archive
