#include "crawler/import/capture_records.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
#include "crawler/fetch/setback.h"
#include "crawler/parse/media_type.h"
#include "crawler/url/url.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

// As for an injected URL.
constexpr float kCaptureScore = 1;

constexpr size_t kMaxImportedBodyBytes = 512 << 20;

struct CaptureOutcome {
  CrawlStatus status;
  ProtocolStatus protocol;
  std::string target;  // Of a redirect.
};

std::string BaseOfCapture(const std::string& key, const Capture& capture) {
  std::string base;
  return ResolveUrl({}, capture.url, base) && NormalizeUrl(base) ? base : key;
}

CaptureOutcome OutcomeOfCapture(const std::string& url, const Capture& capture, bool is_denied_twice) {
  using Code = ProtocolStatus::Code;
  HttpResponse response;
  response.status = capture.status;
  response.location = capture.headers.Get("Location");
  if (capture.status == 304) return {CrawlStatus::kFetchNotModified, {Code::kNotModified}};
  if (response.IsSuccess()) return {CrawlStatus::kFetchSuccess};
  if (std::string target; response.IsRedirect() && ResolveUrl(url, response.location, target)) {
    const bool temporary = capture.status == 302 || capture.status == 303 || capture.status == 307;
    return {temporary ? CrawlStatus::kFetchRedirTemp : CrawlStatus::kFetchRedirPerm,
            {temporary ? Code::kTempMoved : Code::kMoved, 0, {target}},
            target};
  }
  Setback setback = Setback::Of(response, url);
  if (capture.IsDenial()) setback.code = is_denied_twice ? Code::kAccessDenied : Code::kException;
  return {setback.IsFinal() ? CrawlStatus::kFetchGone : CrawlStatus::kFetchRetry,
          {setback.code, 0, {setback.message}}};
}

}  // namespace

CaptureEncoder::CaptureEncoder(const Config& config)
    : rules_(config),
      fetch_interval_(ParseOutputOptions(config).fetch_interval),
      max_body_bytes_(
          std::min<size_t>(config.Int("http.content.limit", 64 << 20, -1), kMaxImportedBodyBytes)) {}

std::string CaptureEncoder::KeyOf(std::string url) const {
  if (const auto refusal = rules_.Normalize(url)) {
    throw CaptureError(fmt::format("bad URL \"{}\": {}", url.substr(0, 200), Describe(*refusal)));
  }
  return url;
}

std::string CaptureEncoder::CheckedKeyOf(const Capture& capture) const {
  if (capture.status < 100 || capture.status > 999) {
    throw CaptureError(fmt::format("{} is not an HTTP status", capture.status));
  }
  // Such a capture would win over every true one.
  if (capture.time && (*capture.time < 0 || *capture.time > NowMillis() + kSecondsPerDay * 1000)) {
    throw CaptureError(fmt::format("its time, {} ms since 1970, is {}", *capture.time,
                                   *capture.time < 0 ? "negative" : "in the future"));
  }
  if (capture.body.size() > max_body_bytes_) {
    throw CaptureError(
        fmt::format("its body is over {} bytes (http.content.limit)", WithCommas(max_body_bytes_)));
  }
  return KeyOf(capture.url);
}

CrawlDatum CaptureEncoder::NewDatum(CrawlStatus status, int64_t time) const {
  CrawlDatum datum{.status = status, .fetch_time = time, .fetch_interval = fetch_interval_};
  datum.metadata.Set(kImportedKey, std::string());
  return datum;
}

bool CaptureEncoder::RedirectsToItself(const std::string& key, const Capture& capture) const {
  if (capture.status / 100 != 3) return false;
  std::string target = OutcomeOfCapture(BaseOfCapture(key, capture), capture, false).target;
  return !target.empty() && !rules_.Normalize(target) && target == key;
}

CaptureRecords CaptureEncoder::Encode(const std::string& key, Capture capture, bool is_denied_twice) const {
  std::string base = BaseOfCapture(key, capture);
  CaptureOutcome outcome = OutcomeOfCapture(base, capture, is_denied_twice);
  std::string type = MediaTypeOf(capture.headers.Get("Content-Type"), capture.body, key);

  CrawlDatum fetched = NewDatum(outcome.status, *capture.time);
  fetched.score = kCaptureScore;
  fetched.metadata.Set(kProtocolStatusKey, std::move(outcome.protocol));
  fetched.metadata.Set(kProtocolCodeKey, std::to_string(capture.status));
  const bool has_content = outcome.status != CrawlStatus::kFetchNotModified;
  if (has_content) fetched.metadata.Set("Content-Type", type);

  CaptureRecords records;
  records.fetches.AddFetch(key, fetched);
  if (!outcome.target.empty() && !rules_.NormalizeAndFilter(outcome.target)) {
    records.fetches.AddFetch(outcome.target, NewDatum(CrawlStatus::kLinked, *capture.time));
  }
  if (!has_content) return records;

  Metadata& notes = capture.headers;
  notes.Add(kScoreKey, JavaFloat(kCaptureScore));
  notes.Add(kFetchTimeKey, std::to_string(*capture.time));
  notes.Add(kFetchStatusKey, std::to_string(static_cast<int>(outcome.status)));
  notes.Add(kProtocolCodeKey, std::to_string(capture.status));
  notes.Add(kImportedKey, "true");
  if (capture.truncated) notes.Add(kTruncatedKey, "true");
  records.content = Content{key, std::move(base), std::move(capture.body), std::move(type), std::move(notes)};
  records.is_page = outcome.status == CrawlStatus::kFetchSuccess && PathAndQueryOf(key) != "/robots.txt";
  return records;
}

}  // namespace nuthatch
