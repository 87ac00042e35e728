#include "crawler/import/importer.h"

#include <fmt/core.h>

#include <set>

#include "base/clock.h"
#include "crawler/import/batch.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxCapturesInBatch = 200'000;  // Each takes memory until the batch is published.

std::string RequireLocalSegments(const std::string& path) {
  if (!IsRemote(path)) return path;
  throw Error(fmt::format(
      "cannot write segments straight to {}; write WARC or JSON Lines files, and run `nutch import`", path));
}

}  // namespace

void ImportReport::Merge(const ImportReport& other) {
  added += other.added;
  known += other.known;
  self_redirects += other.self_redirects;
  segments.insert(segments.end(), other.segments.begin(), other.segments.end());
  parse.Merge(other.parse);
}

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

Importer::Importer(const std::string& segments_directory, const Config& config,
                   const std::optional<Destination>& destination)
    : encoder_(config),
      budget_(config),

      roll_bytes_(config.Double("import.segment.mb", 1024, 0, 1e12) * (1 << 20)),
      roll_age_(config.Double("import.segment.seconds", 600, 0.01, 1e9)),
      workers_(MakeParserWorkers(config)),
      directory_(PrepareSegmentsDirectory(RequireLocalSegments(segments_directory))),
      catalog_(directory_) {
  report_.segments = PublishAbandonedImports(directory_);
  catalog_.Refresh();
  if (destination) {
    destination_catalog_.emplace(destination->segments_directory).Refresh();
    destination_name_ = destination->name;
  } else {
    timer_ = std::jthread([this](const std::stop_token& stop) { RollByAge(stop); });
  }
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

std::optional<int64_t> Importer::LatestTime(std::string_view url, CatalogKey key, int64_t time) {
  std::optional<int64_t> latest;
  if (const auto match = catalog_.Latest(url, key, time)) latest = match->time;
  if (const auto match = destination_catalog_ ? destination_catalog_->Latest(url, key, time) : std::nullopt)
    latest = std::max(latest.value_or(0), match->time);
  if (!open_) return latest;
  auto found = open_->times.upper_bound({key, time});
  if (found == open_->times.begin() || (--found)->first != key) return latest;
  return std::max(latest.value_or(0), found->second);
}

// Gives the capture a time if it has none. Returns false if the directory has it already.
bool Importer::SettleTime(std::string_view url, Capture& capture, CatalogKey page, CatalogKey version) {
  if (capture.time) return LatestTime(url, version, *capture.time) != capture.time;
  if (!capture.file_time) {
    const std::optional<int64_t> last = LatestTime(url, page);
    capture.time = std::max(NowMillis(), last.value_or(0) + 1);
    return !last || LatestTime(url, version) != last;
  }
  // A URL's lines keep their order, each in a millisecond of its own, and get the same times in every run.
  int64_t& next = next_file_times_[page.low];
  int64_t time = std::max(next, std::min(*capture.file_time, NowMillis()));
  while (LatestTime(url, page, time) == time && LatestTime(url, version, time) != time) ++time;
  capture.time = time;
  next = time + 1;
  const std::optional<int64_t> same = LatestTime(url, version, time);
  return !same || same < LatestTime(url, page, time);
}

// Whether the capture before a denial is one too. Of two that arrive in reverse, the earlier must count.
bool Importer::IsDeniedTwice(std::string_view url, CatalogKey page, CatalogKey denial, int64_t time) {
  const std::optional<int64_t> before = LatestTime(url, denial, time - 1);
  const std::optional<int64_t> last = LatestTime(url, denial);
  return (before && before == LatestTime(url, page, time - 1)) ||
         (last > time && last == LatestTime(url, page));
}

bool Importer::Add(Capture capture) {
  const std::string url = encoder_.CheckedKeyOf(capture);
  const bool redirects_to_itself = encoder_.RedirectsToItself(url, capture);
  const CatalogKey page = CatalogKey::OfPage(url);
  CaptureNote note{.version = CatalogKey::OfVersion(url, capture), .body_keys = {page}};
  for (const std::string& alias : capture.aliases) note.body_keys.push_back(CatalogKey::OfAlias(alias));

  return Locked([&] {
    if (redirects_to_itself || !SettleTime(url, capture, page, note.version)) {
      ++(redirects_to_itself ? report_.self_redirects : report_.known);
      return false;
    }
    const bool is_new_page = !LatestTime(url, page);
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
      is_denied_twice = IsDeniedTwice(url, page, denial, note.time);
      open_->times.emplace(denial, note.time);
    }
    CaptureRecords records = encoder_.Encode(url, std::move(capture), is_denied_twice);
    open_->times.emplace(note.version, note.time);
    if (records.content) {
      open_->times.emplace(page, note.time);
      records.content->metadata.Add(kSegmentNameKey, destination_name_.value_or(open_->batch.WishedName()));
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
