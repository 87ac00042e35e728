#include "crawler/fetch/fetch_output.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "crawler/db/page_state.h"
#include "crawler/fetch/admission.h"
#include "crawler/parse/document_parser.h"
#include "crawler/parse/media_type.h"
#include "crawler/url/url.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

constexpr std::string_view kContentTypeKey = "Content-Type";

// A page's datum, less what its last fetch left there.
CrawlDatum ListedDatum(const FetchRequest& request) {
  auto datum = Decode<CrawlDatum>(request.datum);
  ErasePageState(datum.metadata);
  for (const std::string_view key : {kNoPlaceKey, kHopCountKey}) datum.metadata.Erase(key);
  return datum;
}

// Whether the page has given its score to its links, or to a redirect's target, before.
bool HasSharedScore(const CrawlDatum& listed) {
  return !listed.signature.empty() || listed.metadata.Has(kRepeatedLinkKey) ||
         (listed.status != CrawlStatus::kDbUnfetched && listed.status != CrawlStatus::kDbGone);
}

CrawlDatum FetchDatum(CrawlDatum datum, CrawlStatus status, ProtocolStatus protocol,
                      const HttpResponse* response) {
  datum.status = status;
  datum.fetch_time = NowMillis();
  datum.metadata.Erase(kRepeatedLinkKey);
  datum.metadata.Set(kProtocolStatusKey, std::move(protocol));
  if (response == nullptr || !response->HasReply()) return datum;
  datum.metadata.Set(kResponseTimeKey, static_cast<int32_t>(response->duration / 1000));
  if (!response->media_type.empty()) datum.metadata.Set(kContentTypeKey, response->media_type);
  datum.metadata.Set(kProtocolCodeKey, std::to_string(response->status));
  return datum;
}

// Nutch's datum for a redirect's target: the source's interval and metadata, and no score.
CrawlDatum LinkedDatum(const CrawlDatum& listed, std::string_view from, std::string_view to, bool temporary) {
  CrawlDatum linked{.status = CrawlStatus::kLinked,
                    .fetch_time = NowMillis(),
                    .fetch_interval = listed.fetch_interval,
                    .metadata = listed.metadata};
  const auto* earlier = listed.metadata.Find<std::string>(kRepresentativeUrlKey);
  linked.metadata.Set(kRepresentativeUrlKey,
                      std::string(RepresentativeUrl(earlier != nullptr ? *earlier : from, to, temporary)));
  linked.metadata.Set(kDepthKey, DepthOf(listed));
  linked.metadata.Set(kHopKey, std::string());
  linked.metadata.Erase(kContentTypeKey);
  linked.metadata.Erase(kRepeatedLinkKey);
  return linked;
}

}  // namespace

FetchRequest RedirectRequest(const CrawlDatum& source, std::string target, CrawlDatum linked) {
  linked.status = CrawlStatus::kDbUnfetched;
  linked.score = source.score;  // With none, a seed that redirects would leave its whole site with none.
  return {.url = std::move(target), .datum = Encode(linked)};
}

FetchOutput::FetchOutput(const std::string& segment, const std::string& home, FetchSession& session,
                         SegmentScope& scope, SegmentWriter& writer)
    : segment_name_(BaseName(AbsolutePath(segment))),
      session_(session),
      scope_(scope),
      writer_(writer),
      validators_(home, scope.Get(), session.config),
      queue_(session.workers, {segment, session.options.store_content, session.options.parse}, session.budget,
             writer, [&session] { session.client.Wake(); }) {}

Content FetchOutput::ContentOf(const FetchRequest& request, const CrawlDatum& fetched,
                               HttpResponse& response) const {
  Content content{request.Key(), request.url, std::move(response.body), response.media_type,
                  std::move(response.headers)};
  content.metadata.Add(kSegmentNameKey, segment_name_);
  content.metadata.Add(kScoreKey, JavaFloat(fetched.score));
  content.metadata.Add(kFetchTimeKey, std::to_string(fetched.fetch_time));
  content.metadata.Add(kFetchStatusKey, std::to_string(static_cast<int>(fetched.status)));
  return content;
}

void FetchOutput::Journal(const PageRecords& records) {
  writer_.Append(records.Bytes());
  writer_.Flush();
}

void FetchOutput::AddPage(const FetchRequest& request, HttpResponse response) {
  CrawlDatum listed = ListedDatum(request);
  const bool repeated = HasSharedScore(listed);
  CrawlDatum fetched = FetchDatum(std::move(listed), CrawlStatus::kFetchSuccess, {}, &response);
  validators_.NoteStored(response.headers, fetched);
  Content content = ContentOf(request, fetched, response);
  if (repeated) content.metadata.Add(kRepeatedLinkKey, "true");
  if (fetched.metadata.Has(kSeedKey)) content.metadata.Add(kSeedKey, "true");
  if (fetched.metadata.Has(kSitemapKey)) {
    // One with no place under the limits may not turn out to be a page.
    const bool stays_sitemap = IsNamedSitemap(fetched) || Mentions(request.datum, kNoPlaceKey);
    content.metadata.Add(kSitemapKey, stays_sitemap ? kNamedSitemap : "true");
    content.metadata.Add(kNestingKey, std::to_string(ValueOr<int32_t>(fetched.metadata, kNestingKey, 0)));
  }
  for (const std::string_view tag : Split(session_.options.inherited_tags, ',')) {
    const auto* value = fetched.metadata.Find<std::string>(tag);
    if (value != nullptr) content.metadata.Add(std::string(kInheritedPrefix).append(tag), *value);
  }
  content.metadata.Add(kDepthKey, std::to_string(DepthOf(fetched)));
  if (response.ending == HttpResponse::Ending::kCut) {
    content.metadata.Add(kTruncatedKey, "true");
    content.metadata.Add(kTruncationReasonKey, response.stops_short ? "disconnect" : "length");
    report_.cut.Add(response.stops_short
                        ? "the compressed stream stops short"
                        : fmt::format("at {} bytes (http.content.limit)", WithCommas(response.body_bytes)),
                    request.url);
  }
  ++report_.fetched;
  report_.bytes += response.body_bytes;
  PageRecords records;
  records.AddFetch(request.Key(), fetched);
  queue_.Add({std::move(content), std::move(response.body_file), response.body_bytes, records.TakeBytes()});
}

void FetchOutput::AddUnchanged(const FetchRequest& request, const HttpResponse& response) {
  ++report_.unchanged;
  PageRecords records;
  records.AddFetch(request.Key(), FetchDatum(ListedDatum(request), CrawlStatus::kFetchNotModified,
                                             {Setback::Code::kNotModified}, &response));
  Journal(records);
}

void FetchOutput::AddSitemaps(const std::string& robots_url, const std::vector<std::string>& sitemaps) {
  // What a sitemap lists is one link away.
  if (!session_.options.finds_sitemaps || scope_.Get().limits().depth < 2) return;
  CrawlDatum linked{.status = CrawlStatus::kLinked, .fetch_time = NowMillis(), .score = 1};
  for (const std::string_view key : {kSitemapKey, kRepeatedLinkKey}) linked.metadata.Set(key, std::string());
  linked.metadata.Set(kDepthKey, int32_t{1});
  PageRecords records;
  for (const std::string& written : sitemaps) {
    std::string url;
    if (ResolveUrl(robots_url, written, url) && NormalizeUrl(url) && !scope_.Get().Check(url, true))
      records.AddFetch(url, linked);
  }
  if (!records.Bytes().empty()) Journal(records);
}

bool FetchOutput::MayGoTo(const FetchRequest& request, const CrawlDatum& listed, std::string& target) {
  const bool is_seed = listed.metadata.Has(kSeedKey);
  const bool is_sitemap = listed.metadata.Has(kSitemapKey) && DepthOf(listed) == 1;
  const auto step = is_seed ? LinkRules::Step::kSeedRedirect : LinkRules::Step::kRedirect;
  if (const auto refusal = is_sitemap && NormalizeUrl(target)
                               ? scope_.Get().Check(target, true)
                               : session_.link_rules.Check(scope_.Get(), request.url, target, step)) {
    report_.parse.CountRefusedLink(target, *refusal);
    return false;
  }
  if (target == request.Key()) {
    report_.failed.Add("redirects to itself", target);
    return false;
  }
  const FetchOptions& options = session_.options;
  if (options.max_redirects > 0 && request.redirects >= options.max_redirects &&
      options.skip_long_redirects) {
    report_.failed.Add("too many redirects (http.redirect.max)", request.url);
    return false;
  }
  if (is_seed && scope_.AddSeedRedirect(request.url, target)) queue_.AddSite(target);
  return true;
}

std::optional<FetchRequest> FetchOutput::AddRedirect(const FetchRequest& request, HttpResponse response,
                                                     RedirectGate& gate) {
  std::string target;
  if (!ResolveUrl(request.url, response.location, target)) {
    const std::string reason = "redirects to what is not an http:// or https:// URL";
    AddSetback(request, {Setback::Code::kException, reason, reason}, &response);
    return std::nullopt;
  }
  ++report_.redirected;
  const bool temporary = response.status == 302 || response.status == 303 || response.status == 307;
  response.media_type = MediaTypeOf(response.headers.Get(kContentTypeKey), {});
  CrawlDatum listed = ListedDatum(request);
  const CrawlDatum fetched =
      FetchDatum(listed, temporary ? CrawlStatus::kFetchRedirTemp : CrawlStatus::kFetchRedirPerm,
                 {temporary ? Setback::Code::kTempMoved : Setback::Code::kMoved, 0, {target}}, &response);
  PageRecords records;
  records.AddFetch(request.Key(), fetched);
  if (session_.options.store_content)
    records.AddContent(request.Key(), ContentOf(request, fetched, response));

  // A seed that had a page, and now leads to a login or a status page for a while, has not moved there.
  if (temporary && !listed.signature.empty()) {
    listed.metadata.Set(kDepthKey, DepthOf(listed));
    listed.metadata.Erase(kSeedKey);
  }
  std::optional<FetchRequest> next;
  if (MayGoTo(request, listed, target)) {
    CrawlDatum linked = LinkedDatum(listed, request.url, target, temporary);
    const bool has_hops_left = request.redirects < session_.options.max_redirects;
    const RedirectGate::Passage passage = gate.Judge(request, target);
    const bool waits = has_hops_left && passage == RedirectGate::Passage::kNextRound;
    if (waits) {
      linked.score = fetched.score;
      linked.metadata.Set(kRepeatedLinkKey, std::string());  // So only a new URL takes the score.
      linked.metadata.Set(kHopCountKey, int32_t{request.redirects + 1});
    }
    records.AddFetch(target, linked);
    if (has_hops_left && !waits) {
      if (passage == RedirectGate::Passage::kFollowWithoutPlace)
        linked.metadata.Set(kNoPlaceKey, std::string());
      if (HasSharedScore(listed)) linked.metadata.Set(kRepeatedLinkKey, std::string());
      next = RedirectRequest(fetched, std::move(target), std::move(linked));
      next->redirects = request.redirects + 1;
    }
  }
  Journal(records);
  return next;
}

void FetchOutput::AddLeftOver(const FetchRequest& request) {
  report_.skipped.Add("left to the next round, as robots.txt redirects to a host of another fetch list",
                      request.url);
}

void FetchOutput::AddSetback(const FetchRequest& request, const Setback& setback,
                             const HttpResponse* response) {
  (setback.IsSkip() ? report_.skipped : report_.failed).Add(setback.reason, request.url);
  if (setback.reason == kPrivateAddressReason) report_.private_hosts.Add(HostOf(request.url));
  ProtocolStatus protocol{setback.code};
  if (!setback.message.empty()) protocol.args = {setback.message};
  const CrawlStatus status = setback.IsFinal() ? CrawlStatus::kFetchGone : CrawlStatus::kFetchRetry;
  PageRecords records;
  records.AddFetch(request.Key(), FetchDatum(ListedDatum(request), status, std::move(protocol), response));
  Journal(records);
}

FetchReport FetchOutput::Finish() {
  report_.parse.Merge(queue_.Finish());
  return std::move(report_);
}

}  // namespace nuthatch
