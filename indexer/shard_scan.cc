#include "indexer/shard_scan.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/directory.h"
#include "indexer/update/draft.h"
#include "mapreduce/recipe.h"
#include "shard/id_lookup.h"
#include "shard/shard_reader.h"

namespace nuthatch::indexer {
namespace {

constexpr uint64_t kLongDownloadBytes = 512 << 20;

class VerifyingReducer final : public Reducer {
 public:
  explicit VerifyingReducer(DraftShard segments) : segments_(std::move(segments)) {}

  void Reduce(std::string_view, Values&) override {}

  void Finish() override {
    for (const DraftSegment& segment : segments_) {
      shard::SegmentReader(segment.directory, segment.commit, segment.side_files).VerifyChecksums();
    }
  }

 private:
  DraftShard segments_;
};

void DefineVerifying(Job& job, const Config&, const std::string& index, const std::string& manifest_text) {
  const shard::Manifest& manifest = job.Keep(shard::ParseManifest(manifest_text, index));
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<VerifyingReducer>(DraftSegment::OpenShard(index, manifest, task.partition));
  };
}

}  // namespace

std::string IndexWithin(const std::string& directory) {
  return shard::HasManifest(directory) ? directory : JoinPath(directory, "index");
}

bool IsLongDownload(const std::string& path, uint64_t bytes) {
  return IsRemote(path) && bytes > kLongDownloadBytes;
}

bool IsLargeAndRemote(const std::string& index) {
  return IsRemote(index) && shard::HasManifest(index) &&
         IsLongDownload(index, shard::ReadManifest(index).Bytes());
}

std::vector<int64_t> CountCovered(const std::string& index,
                                  const std::vector<shard::Removals::Entry>& entries) {
  std::vector<int64_t> counts(entries.size());
  if (entries.empty() || !shard::HasManifest(index)) return counts;
  const auto count = [&](const shard::SegmentReader& segment) {
    for (size_t i = 0; i < entries.size(); ++i) {
      for (const std::string& spelling : entries[i].Spellings()) {
        ForEachDocumentWithId(segment, spelling, entries[i].is_prefix, [&](shard::DocId doc) {
          counts[i] += StateOf(segment, doc) == shard::DocState::kDead ? 0 : 1;
        });
      }
    }
  };
  const auto count_shard = [&](const shard::ShardReader& reader) {
    for (const auto& segment : reader.segments()) count(*segment);
  };
  if (IsLargeAndRemote(index)) {
    for (const shard::ShardEntry& entry : shard::ReadManifest(index).shards) {
      count_shard(shard::ShardReader(JoinPath(index, entry.name), entry, {}));
    }
  } else {
    // A snapshot, which holds while a crawl goes on.
    const shard::IndexReader whole(index);
    for (const auto& reader : whole.shards()) count_shard(*reader);
  }
  return counts;
}

void VerifyOnCluster(const std::string& index, const Config& config, JobRunner& runner) {
  const shard::Manifest manifest = shard::ReadManifest(index);
  Job job{.name = "shards, verifying", .partitions = manifest.shards.size()};
  SetTasks<DefineVerifying>(job, config, index, shard::ManifestText(manifest));
  const ScratchDirectory output(JoinPath(index, fmt::format(".verifying-{}", NowMillis())));
  runner.Run(job, output.Path());
}

}  // namespace nuthatch::indexer
