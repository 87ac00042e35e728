#include "crawler/history/crawl_history.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/steady_read.h"
#include "base/strings.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxOpenHistoryParts = 256;

// Orders one URL's fetches, and settles where their records are.
void SettleVersions(std::vector<PageVersion>& versions) {
  const auto order = [](const PageVersion& version) {
    return std::tuple(version.fetch.fetch_time, version.stored.segment, version.fetch.status);
  };
  std::stable_sort(versions.begin(), versions.end(),
                   [&](const auto& a, const auto& b) { return order(a) < order(b); });
  std::map<std::pair<size_t, CrawlStatus>, size_t> seen;
  for (size_t i = versions.size(); i-- > 0;) {
    PageVersion::Place& place = versions[i].stored;
    place.later_alike = seen[{place.segment, place.status}]++;
  }
  // A fetch is in two segments while they are being merged.
  const auto same = [](const PageVersion& a, const PageVersion& b) {
    return a.fetch.fetch_time == b.fetch.fetch_time && a.fetch.status == b.fetch.status &&
           a.fetch.signature == b.fetch.signature && a.segment != b.segment;
  };
  versions.erase(versions.begin(), std::unique(versions.rbegin(), versions.rend(), same).base());

  const PageVersion* last_success = nullptr;
  for (PageVersion& version : versions) {
    if (version.fetch.status == CrawlStatus::kFetchSuccess) last_success = &version;
    if (version.fetch.status == CrawlStatus::kFetchNotModified && last_success != nullptr) {
      version.stored = last_success->stored;
    }
  }
}

std::optional<int64_t> StatedFetchTime(const Content& record) {
  return ParseInt(record.metadata.Get(kFetchTimeKey));
}

std::optional<int64_t> StatedFetchTime(const ParseData& record) {
  return ParseInt(record.content_metadata.Get(kFetchTimeKey));
}

std::optional<int64_t> StatedFetchTime(const ParseText&) { return std::nullopt; }

// The bodies of redirects and errors may be stored too, but are never parsed.
template <typename Record>
CrawlStatus StatusOfFetch(const Record& record) {
  if constexpr (std::is_same_v<Record, Content>) {
    if (const auto stated = ParseInt(record.metadata.Get(kFetchStatusKey)))
      return static_cast<CrawlStatus>(*stated);
  }
  return CrawlStatus::kFetchSuccess;
}

}  // namespace

std::optional<int> PageVersion::HttpStatus() const {
  const auto* code = fetch.metadata.Find<std::string>(kProtocolCodeKey);
  return code == nullptr ? std::nullopt : ParseInt(*code);
}

std::string_view PageVersion::RedirectTarget() const {
  const bool moved =
      fetch.status == CrawlStatus::kFetchRedirPerm || fetch.status == CrawlStatus::kFetchRedirTemp;
  const auto* status = fetch.metadata.Find<ProtocolStatus>(kProtocolStatusKey);
  return moved && status != nullptr && !status->args.empty() ? status->args[0] : std::string_view();
}

const PageVersion* VersionAt(const std::vector<PageVersion>& versions, int64_t time) {
  const auto found = std::find_if(versions.rbegin(), versions.rend(), [time](const PageVersion& version) {
    return version.fetch.fetch_time <= time && version.fetch.status != CrawlStatus::kFetchRetry;
  });
  return found == versions.rend() ? nullptr : &*found;
}

CrawlHistory::Cursor::Cursor(CrawlHistory& history, UrlRange range)
    : history_(&history), range_(std::make_unique<UrlRange>(std::move(range))) {}

void CrawlHistory::Cursor::Start() {
  scans_.clear();
  heap_.clear();
  parts_ = history_->parts_;
  for (FetchPart& part : *parts_) {
    if (!range_->Touches(part.number, part.of_parts)) continue;
    if (FetchScan scan(part, *range_, from_); !scan.Done()) {
      heap_.push_back(scans_.size());
      scans_.push_back(std::move(scan));
    }
  }
  // Ascending order is a heap with the least on top.
  std::sort(heap_.begin(), heap_.end(),
            [this](size_t a, size_t b) { return scans_[a].NextUrl() < scans_[b].NextUrl(); });
}

std::vector<PageVersion> CrawlHistory::Cursor::Next() {
  while (true) {
    try {
      if (parts_ != history_->parts_) Start();
      std::vector<PageVersion> versions = TakeUrl();
      if (!versions.empty()) from_.assign(versions[0].url).push_back('\0');
      return versions;
    } catch (const Error&) {
      parts_.reset();
      if (!history_->FollowCompaction()) throw;
    }
  }
}

std::vector<PageVersion> CrawlHistory::Cursor::TakeUrl() {
  const auto later = [this](size_t a, size_t b) { return scans_[a].NextUrl() > scans_[b].NextUrl(); };
  std::vector<PageVersion> versions;
  while (!heap_.empty() && (versions.empty() || scans_[heap_[0]].NextUrl() == versions[0].url)) {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    FetchScan& scan = scans_[heap_.back()];
    auto [url, datum] = scan.Take();
    const PageVersion::Place place{scan.Segment(), datum.fetch_time, datum.status, 0};
    versions.push_back({std::move(url), std::move(datum), history_->segments_[place.segment], place});
    if (scan.Done()) {
      heap_.pop_back();
    } else {
      std::push_heap(heap_.begin(), heap_.end(), later);
    }
  }
  SettleVersions(versions);
  return versions;
}

CrawlHistory CrawlHistory::Open(const std::string& path) {
  RequireDirectory(path, "crawl or segment");
  if (IsFetched(path)) return CrawlHistory(path);
  if (const std::string inner = JoinPath(path, "segments"); IsDirectory(inner)) return CrawlHistory(inner);
  CrawlHistory history(path);
  if (!history.segments_.empty() && history.parts_->empty())
    throw Error(fmt::format("{} holds no fetched segment", path));
  return history;
}

CrawlHistory::CrawlHistory(std::string path) : path_(std::move(path)) { ListParts(); }

void CrawlHistory::ListParts() {
  const auto list = [this] {
    auto parts = std::make_shared<std::vector<FetchPart>>();
    for (const std::string& segment : IsFetched(path_) ? std::vector{path_} : ListSegments(path_)) {
      segments_.push_back(segment);
      if (!IsFetched(segment)) continue;
      const std::vector<std::string> files = PartFiles(JoinPath(segment, kCrawlFetch));
      for (size_t i = 0; i < files.size(); ++i)
        parts->push_back({files[i], segments_.size() - 1, i, files.size()});
    }
    return parts;
  };
  parts_ = ReadSteadily([this] { return ListDirectory(path_); }, list);
}

// Compaction removes segments once others hold their pages. False if none has gone.
bool CrawlHistory::FollowCompaction() {
  const auto has_gone = [this](const FetchPart& part) { return !Exists(segments_[part.segment]); };
  if (std::ranges::none_of(*parts_, has_gone)) return false;
  ListParts();
  open_tables_.clear();
  open_parts_ = 0;
  return true;
}

std::vector<PageVersion> CrawlHistory::Versions(std::string_view url) {
  Cursor cursor = Scan(UrlRange::Url(url));
  std::vector<PageVersion> versions = cursor.Next();
  for (PageVersion& of_other_spelling : cursor.Next()) versions.push_back(std::move(of_other_spelling));
  std::stable_sort(versions.begin(), versions.end(),
                   [](const auto& a, const auto& b) { return a.fetch.fetch_time < b.fetch.fetch_time; });
  return versions;
}

template <typename Record>
std::optional<Record> CrawlHistory::Find(std::string_view table, const PageVersion& version) {
  try {
    return FindAt<Record>(table, version);
  } catch (const Error&) {
    if (Exists(segments_.at(version.stored.segment))) throw;
    FollowCompaction();
  }
  // Compaction drops a 304, and a fetch of the same body as the next, so the body's own fetch is looked for.
  const PageVersion::Place& place = version.stored;
  for (const PageVersion& moved : Versions(version.url)) {
    if (moved.url != version.url || moved.fetch.status != place.status) continue;
    const bool is_alike = moved.fetch.fetch_time > place.fetch_time && !moved.fetch.signature.empty() &&
                          moved.fetch.signature == version.fetch.signature;
    if (moved.fetch.fetch_time == place.fetch_time || is_alike) return Find<Record>(table, moved);
  }
  return std::nullopt;
}

template <typename Record>
std::optional<Record> CrawlHistory::FindAt(std::string_view table, const PageVersion& version) {
  const PageVersion::Place& place = version.stored;
  const std::string& segment = segments_.at(place.segment);
  const std::string path = JoinPath(segment, table);
  if (!open_tables_.contains(path)) {
    if (!Exists(path)) {
      RequireSegment(segment);  // It may have been merged away since.
      return std::nullopt;
    }
    if (open_parts_ > kMaxOpenHistoryParts) {
      open_tables_.clear();
      open_parts_ = 0;
    }
    open_parts_ += PartFiles(path).size();
  }
  TableLookup& lookup = open_tables_.try_emplace(path, path, Record::kJavaClass).first->second;
  std::vector<Record> records = lookup.Find<Record>(version.url);
  std::erase_if(records, [&](const Record& record) { return StatusOfFetch(record) != place.status; });
  for (Record& record : records) {
    if (StatedFetchTime(record) == place.fetch_time) return std::move(record);
  }
  if (place.later_alike >= records.size()) return std::nullopt;
  return std::move(records[records.size() - 1 - place.later_alike]);
}

std::optional<Content> CrawlHistory::ContentOf(const PageVersion& version) {
  return Find<Content>(kContent, version);
}

std::optional<ParseData> CrawlHistory::ParseDataOf(const PageVersion& version) {
  return Find<ParseData>(kParseData, version);
}

std::optional<ParseText> CrawlHistory::TextOf(const PageVersion& version) {
  return Find<ParseText>(kParseText, version);
}

}  // namespace nuthatch
