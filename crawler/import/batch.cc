// A batch is the directory .import-NAME-RANDOM. It holds `latest`, which starts as a journal and ends as a
// segment, and `older`, with the segments for earlier captures of the same URLs. Until `latest` is fetched,
// everything can be made again from the journal; after that, only renames are left to do. A job's batch has
// no journal, and counts for nothing until it has a `latest`.

#include "crawler/import/batch.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "base/progress.h"
#include "crawler/import/versions.h"
#include "segment/layout.h"
#include "segment/new_segment.h"

namespace nuthatch {
namespace {

constexpr std::string_view kBatchPrefix = ".import-";
constexpr std::string_view kLatestInBatch = "latest";
constexpr std::string_view kOlderInBatch = "older";

}  // namespace

ImportBatch::ImportBatch(const std::string& segments_directory) {
  const std::string name = BaseName(NextSegmentPath(segments_directory));
  std::random_device random;
  // Until it is locked, somebody else may take the directory for abandoned and remove it.
  while (!lock_) {
    path_ = JoinPath(segments_directory, fmt::format("{}{}-{:08x}", kBatchPrefix, name, random()));
    CreateDirectories(path_);
    lock_ = DirectoryClaim::Try(path_);
  }
}

ImportBatch::ImportBatch(std::string path, DirectoryClaim lock)
    : path_(std::move(path)), lock_(std::move(lock)) {}

std::string ImportBatch::WishedName() const {
  const std::string name = BaseName(path_).substr(kBatchPrefix.size());
  return name.substr(0, name.find('-'));
}

SegmentWriter& ImportBatch::Writer() {
  if (!writer_) {
    writer_.emplace(JoinPath(path_, kLatestInBatch), SegmentWriter::Options());
    SyncTree(path_);
    SyncPath(ParentPath(path_));
  }
  return *writer_;
}

void ImportBatch::Adopt(const std::vector<std::string>& segments) {
  if (segments.empty()) return;
  const std::string older = JoinPath(path_, kOlderInBatch);
  CreateDirectories(older);
  for (size_t i = 0; i + 1 < segments.size(); ++i)
    Rename(segments[i], JoinPath(older, fmt::format("{:09}", i)));
  SyncTree(path_);
  Rename(segments.back(), JoinPath(path_, kLatestInBatch));
}

void ImportBatch::Discard() {
  try {
    if (!Exists(JoinPath(path_, kLatestInBatch))) RemoveAll(path_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the caller has a better error to report.
  }
  lock_.reset();
}

std::vector<std::string> ImportBatch::Publish() {
  const std::string latest = JoinPath(path_, kLatestInBatch);
  const std::string older = JoinPath(path_, kOlderInBatch);
  bool has_segments = IsFetched(latest);
  if (!has_segments && Exists(latest)) {
    if (IsRemote(path_)) {
      Warn(fmt::format("{} is an import that was killed on a local disk, and can be finished only on one",
                       path_));
      return {};
    }
    RemoveAll(older);
    CreateDirectories(older);
    SyncPath(path_);
    has_segments = CommitVersions(Writer(), latest, older);
  }
  writer_.reset();

  std::vector<std::string> published;
  if (has_segments) {
    for (const std::string& name : ListDirectory(latest)) {
      if (name.starts_with('.')) RemoveAll(JoinPath(latest, name));  // A commit was killed at its very end.
    }
    for (const std::string& segment : ListSegments(older)) {
      published.push_back(PublishSegment(segment, ParentPath(path_)));
    }
    published.push_back(PublishSegment(latest, ParentPath(path_), WishedName()));
  }
  RemoveAll(path_);
  lock_.reset();
  return published;
}

std::string PrepareSegmentsDirectory(const std::string& path) {
  if (path.empty()) throw Error("the segments directory has no name");
  const bool is_crawl = IsDirectory(JoinPath(path, "segments")) || IsDirectory(JoinPath(path, "crawldb"));
  std::string directory = is_crawl ? JoinPath(path, "segments") : path;
  if (!IsRemote(directory)) directory = std::filesystem::absolute(directory);
  if (!Exists(directory)) {
    CreateDirectories(directory);
    SyncPath(ParentPath(directory));
  }
  RequireDirectory(directory, "segments directory");
  return directory;
}

std::vector<std::string> PublishAbandonedImports(const std::string& segments_directory) {
  std::vector<std::string> published;
  if (!Exists(segments_directory)) return published;
  for (const std::string& name : ListDirectory(segments_directory)) {
    if (!name.starts_with(kBatchPrefix)) continue;
    const std::string path = JoinPath(segments_directory, name);
    if (std::optional<DirectoryClaim> lock = DirectoryClaim::Try(path)) {
      for (std::string& segment : ImportBatch(path, std::move(*lock)).Publish()) {
        published.push_back(std::move(segment));
      }
    }
  }
  return published;
}

}  // namespace nuthatch
