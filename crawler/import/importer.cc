#include "crawler/import/importer.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/clock.h"
#include "base/strings.h"
#include "crawler/import/batch.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxImportedBodyBytes = 512 << 20;
constexpr size_t kMaxCapturesInBatch = 200'000;  // Each takes memory until the batch is published.

void CheckCapture(const Capture& capture, size_t max_body_bytes) {
  if (capture.status < 100 || capture.status > 999) {
    throw CaptureError(fmt::format("{} is not an HTTP status", capture.status));
  }
  // Such a capture would win over every true one.
  if (capture.time && (*capture.time < 0 || *capture.time > NowMillis() + kSecondsPerDay * 1000)) {
    throw CaptureError(fmt::format("its time, {} ms since 1970, is {}", *capture.time,
                                   *capture.time < 0 ? "negative" : "in the future"));
  }
  if (capture.body.size() > max_body_bytes) {
    throw CaptureError(
        fmt::format("its body is over {} bytes (http.content.limit)", WithCommas(max_body_bytes)));
  }
}

std::string AbsoluteDirectory(const std::string& path) {
  if (path.empty()) throw Error("the segments directory has no name");
  const bool is_crawl = IsDirectory(JoinPath(path, "segments")) || IsDirectory(JoinPath(path, "crawldb"));
  return std::filesystem::absolute(is_crawl ? JoinPath(path, "segments") : path);
}

}  // namespace

struct Importer::Open {
  explicit Open(Importer& importer)
      : batch(importer.directory_),
        queue(std::in_place, importer.workers_, ParseTask{.segment = batch.Path(), .store_content = true},
              importer.budget_, batch.Writer()) {}

  ImportBatch batch;
  std::optional<ParseQueue> queue;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::set<std::pair<CatalogKey, int64_t>> times;  // Of its pages, versions and denials.
  uint64_t captures = 0;
  uint64_t bytes = 0;
};

Importer::Importer(const std::string& segments_directory, const Config& config)
    : directory_(AbsoluteDirectory(segments_directory)),
      encoder_(config),
      budget_(config),
      max_body_bytes_(
          std::min<size_t>(config.Int("http.content.limit", 64 << 20, -1), kMaxImportedBodyBytes)),
      roll_bytes_(config.Double("import.segment.mb", 1024, 0, 1e12) * (1 << 20)),
      roll_age_(config.Double("import.segment.seconds", 600, 0.01, 1e9)),
      workers_(MakeParserWorkers(config)),
      catalog_(directory_) {
  if (!Exists(directory_)) {
    CreateDirectories(directory_);
    SyncPath(ParentPath(directory_));
  }
  RequireDirectory(directory_, "segments directory");
  report_.segments = PublishAbandonedImports(directory_);
  catalog_.Refresh();
  timer_ = std::jthread([this](const std::stop_token& stop) { RollByAge(stop); });
}

Importer::~Importer() = default;

// After a failed write, nothing more may follow the torn entry in the journal.
template <typename Action>
auto Importer::Locked(Action action) {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  try {
    return action();
  } catch (...) {
    error_ = std::current_exception();
    open_.reset();
    throw;
  }
}

std::optional<int64_t> Importer::LatestTime(CatalogKey key, int64_t time) const {
  std::optional<int64_t> latest;
  if (const auto match = catalog_.Latest(key, time)) latest = match->time;
  if (!open_) return latest;
  auto found = open_->times.upper_bound({key, time});
  if (found == open_->times.begin() || (--found)->first != key) return latest;
  return std::max(latest.value_or(0), found->second);
}

// Gives the capture a time if it has none. Returns false if the directory has it already.
bool Importer::SettleTime(Capture& capture, CatalogKey page, CatalogKey version) {
  if (capture.time) return LatestTime(version, *capture.time) != capture.time;
  if (!capture.file_time) {
    const std::optional<int64_t> last = LatestTime(page);
    capture.time = std::max(NowMillis(), last.value_or(0) + 1);
    return !last || LatestTime(version) != last;
  }
  // A URL's lines keep their order, each in a millisecond of its own, and get the same times in every run.
  int64_t& next = next_file_times_[page.low];
  int64_t time = std::max(next, std::min(*capture.file_time, NowMillis()));
  while (LatestTime(page, time) == time && LatestTime(version, time) != time) ++time;
  capture.time = time;
  next = time + 1;
  const std::optional<int64_t> same = LatestTime(version, time);
  return !same || same < LatestTime(page, time);
}

// Whether the capture before a denial is one too. Of two that arrive in reverse, the earlier must count.
bool Importer::IsDeniedTwice(CatalogKey page, CatalogKey denial, int64_t time) const {
  const std::optional<int64_t> before = LatestTime(denial, time - 1);
  const std::optional<int64_t> last = LatestTime(denial);
  return (before && before == LatestTime(page, time - 1)) || (last > time && last == LatestTime(page));
}

bool Importer::Add(Capture capture) {
  CheckCapture(capture, max_body_bytes_);
  const std::string url = encoder_.KeyOf(capture.url);
  const bool redirects_to_itself = encoder_.RedirectsToItself(url, capture);
  const CatalogKey page = CatalogKey::OfPage(url);
  CaptureNote note{.version = CatalogKey::OfVersion(url, capture), .body_keys = {page}};
  for (const std::string& alias : capture.aliases) note.body_keys.push_back(CatalogKey::OfAlias(alias));

  return Locked([&] {
    if (redirects_to_itself || !SettleTime(capture, page, note.version)) {
      ++(redirects_to_itself ? report_.self_redirects : report_.known);
      return false;
    }
    const bool is_new_page = !LatestTime(page);
    note.time = *capture.time;
    if (!open_) {
      open_ = std::make_unique<Open>(*this);
      opened_.notify_one();
    }
    note.sequence = open_->captures++;
    open_->bytes += capture.body.size();

    bool is_denied_twice = false;
    if (capture.IsDenial()) {
      const CatalogKey denial = note.body_keys.emplace_back(CatalogKey::OfDenial(url));
      is_denied_twice = IsDeniedTwice(page, denial, note.time);
      open_->times.emplace(denial, note.time);
    }
    CaptureRecords records = encoder_.Encode(url, std::move(capture), is_denied_twice);
    open_->times.emplace(note.version, note.time);
    if (records.content) {
      open_->times.emplace(page, note.time);
      records.content->metadata.Add(kSegmentNameKey, open_->batch.WishedName());
      if (!is_new_page) records.content->metadata.Add(kRepeatedLinkKey, "true");
    } else {
      note.body_keys.clear();
    }
    Store(url, note, std::move(records));
    ++report_.added;
    if (open_->bytes >= roll_bytes_ || open_->captures == kMaxCapturesInBatch) Roll();
    return true;
  });
}

void Importer::Store(const std::string& url, const CaptureNote& note, CaptureRecords records) {
  records.fetches.AddImportNote(url, Encode(note));
  open_->queue->WaitForRoom();
  if (records.is_page) {
    const size_t body_bytes = records.content->body.size();
    open_->queue->Add({.content = std::move(*records.content),
                       .body_bytes = body_bytes,
                       .records = records.fetches.TakeBytes()});
    return;
  }
  if (records.content) records.fetches.AddContent(url, *records.content);
  open_->batch.Writer().Append(records.fetches.Bytes());
}

void Importer::Flush() {
  Locked([this] {
    if (!open_) return;
    report_.parse.Merge(open_->queue->Finish());
    open_->batch.Writer().Sync();
  });
}

void Importer::Commit() {
  Locked([this] { Roll(); });
}

ImportReport Importer::Report() {
  const std::lock_guard lock(mutex_);
  return report_;
}

void Importer::Roll() {
  if (!open_) return;
  report_.parse.Merge(open_->queue->Finish());
  open_->queue.reset();
  open_->times.clear();
  for (std::string& segment : open_->batch.Publish()) report_.segments.push_back(std::move(segment));
  open_.reset();
  catalog_.Refresh();
}

void Importer::RollByAge(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (opened_.wait(lock, stop, [this] { return open_ != nullptr; }) && !stop.stop_requested()) {
    const auto due = open_->start + std::chrono::duration_cast<std::chrono::nanoseconds>(roll_age_);
    if (std::chrono::steady_clock::now() < due) {
      opened_.wait_until(lock, stop, due, [] { return false; });
      continue;
    }
    try {
      Roll();
    } catch (...) {
      error_ = std::current_exception();
      open_.reset();
    }
  }
}

}  // namespace nuthatch
