#include <filesystem>

#include "api/public_errors.h"
#include "api/times.h"
#include "base/directory.h"
#include "crawler/history/crawl_history.h"
#include "crawler/parse/document_parser.h"
#include "segment/http_status.h"
#include "segment/layout.h"
#include "segment/records/headers.h"
#include "shard/removals.h"

namespace nuthatch::segments {
namespace {

int StatusOfVersion(const PageVersion& version) {
  const CrawlStatus outcome = version.fetch.status;
  if (version.stored.status != outcome) return 200;
  const bool may_be_unanswered = outcome == CrawlStatus::kFetchRetry || outcome == CrawlStatus::kFetchGone;
  return may_be_unanswered ? version.HttpStatus().value_or(0) : HttpStatusOf(version.fetch);
}

}  // namespace

struct Reader::State {
  explicit State(const std::string& path)
      : history(CrawlHistory::Open(path)),
        removals(shard::Removals::Load(IsFetched(path) ? AbsolutePath(JoinPath(path, "..")) : path)) {}

  std::vector<PageVersion> Shown(std::vector<PageVersion> versions) const {
    std::erase_if(versions, [this](const PageVersion& version) { return removals.Covers(version.url); });
    return versions;
  }

  StoredPage Load(const PageVersion& version, bool with_body) {
    StoredPage page;
    page.url = version.url;
    page.status = StatusOfVersion(version);
    page.time = TimeOfMillis(version.fetch.fetch_time);
    page.redirect = version.RedirectTarget();
    page.segment = version.segment;
    if (const auto* type = version.fetch.metadata.Find<std::string>("Content-Type"))
      page.content_type = *type;
    if (std::optional<Content> content = with_body ? history.ContentOf(version) : std::nullopt) {
      page.has_body = true;
      page.body = std::move(content->body);
      page.content_type = std::move(content->content_type);
      page.truncated = content->metadata.Get(kTruncatedKey) == "true";
      for (const Metadata::Entry& header : content->metadata.Entries()) {
        if (!IsCrawlerNote(header.first)) page.headers.push_back(header);
      }
    }
    if (std::optional<ParseData> data = history.ParseDataOf(version); data && data->status.Succeeded()) {
      page.parsed = true;
      page.truncated = data->content_metadata.Get(kTruncatedKey) == "true";
      page.title = std::move(data->title);
      page.text = history.TextOf(version).value_or(ParseText()).text;
      for (auto& link : data->outlinks) page.links.push_back({std::move(link.url), std::move(link.anchor)});
    }
    return page;
  }

  CrawlHistory history;
  shard::Removals removals;
};

struct Cursor::State {
  // False at the end.
  bool FindMore() {
    if (!urls) return false;
    std::vector<PageVersion> found = urls->Next();
    if (found.empty()) return false;
    versions = reader->Shown(std::move(found));
    next = 0;
    if (options.every_version) return true;
    const PageVersion* current = VersionAt(versions, INT64_MAX);
    next = current == nullptr ? 0 : current - versions.data();
    versions.resize(current == nullptr ? 0 : next + 1);
    return true;
  }

  std::shared_ptr<Reader::State> reader;
  ScanOptions options;
  std::optional<CrawlHistory::Cursor> urls;
  std::vector<PageVersion> versions;
  size_t next = 0;
};

Cursor::Cursor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Cursor::Cursor(Cursor&& other) noexcept = default;
Cursor& Cursor::operator=(Cursor&& other) noexcept = default;
Cursor::~Cursor() = default;

std::optional<StoredPage> Cursor::Next() {
  return WithPublicErrors([this]() -> std::optional<StoredPage> {
    while (state_->next == state_->versions.size()) {
      if (!state_->FindMore()) return std::nullopt;
    }
    return state_->reader->Load(state_->versions[state_->next++], state_->options.bodies);
  });
}

Reader::Reader(const std::string& path)
    : state_(WithPublicErrors([&] {
        return std::make_shared<State>(IsRemote(path) ? path : std::filesystem::absolute(path).string());
      })) {}

std::optional<StoredPage> Reader::Find(const std::string& url, Time time) {
  return WithPublicErrors([&] {
    const std::vector<PageVersion> versions = state_->Shown(state_->history.Versions(url));
    const PageVersion* version = VersionAt(versions, MillisOf(time));
    return version == nullptr ? std::nullopt : std::optional(state_->Load(*version, true));
  });
}

Cursor Reader::Versions(const std::string& url) {
  return WithPublicErrors([&] {
    return Cursor(std::make_unique<Cursor::State>(
        Cursor::State{.reader = state_, .versions = state_->Shown(state_->history.Versions(url))}));
  });
}

Cursor Reader::Scan(const ScanOptions& options) {
  if (!options.prefix.empty() && !options.domain.empty())
    throw Error("a scan takes a prefix or a domain, not both");
  return WithPublicErrors([&] {
    UrlRange range =
        options.domain.empty() ? UrlRange::Prefix(options.prefix) : UrlRange::Domain(options.domain);
    return Cursor(std::make_unique<Cursor::State>(
        Cursor::State{state_, options, state_->history.Scan(std::move(range))}));
  });
}

}  // namespace nuthatch::segments
