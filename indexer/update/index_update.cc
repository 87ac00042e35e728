#include "indexer/update/index_update.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "indexer/update/index_files.h"
#include "indexer/update/shard_commit.h"
#include "indexer/update/shard_count.h"

namespace nuthatch::indexer {
namespace {

bool CreateIfAbsent(const std::string& directory) {
  if (Exists(directory)) {
    RequireDirectory(directory, "index");
    return false;
  }
  CreateDirectories(directory);
  SyncPath(ParentPath(directory));
  return true;
}

}  // namespace

IndexUpdate::IndexUpdate(IndexSettings settings, int analyzer)
    : settings_(std::move(settings)),
      created_(CreateIfAbsent(settings_.directory)),
      lock_(settings_.directory) {
  const std::string& index = settings_.directory;
  if (shard::HasManifest(index)) {
    published_ = shard::ReadManifest(index);
    if (published_.analyzer != analyzer) {
      throw Error(
          fmt::format("cannot add to {}: another analyzer made its terms; choose a new directory", index));
    }
  } else {
    RequireNoForeignFiles(index);
    published_.analyzer = analyzer;
  }
  schema_ = published_.schema;
  RemoveUnusedFiles(index, published_);
  work_.emplace(JoinPath(index, kWorkDirectory));
}

IndexUpdate::~IndexUpdate() {
  try {
    // Without the mark of an unfinished run, the shards of a first run that failed would look foreign.
    if (published_.shards.empty() && !shard::HasManifest(settings_.directory))
      RemoveUnusedFiles(settings_.directory, {});
    work_.reset();
    lock_.reset();
    if (created_) RemoveIfEmpty(settings_.directory);
  } catch (const std::exception& error) {
    Warn(error.what());
  }
}

void IndexUpdate::PlanShards(uint64_t added_bytes) {
  settings_.shards = ChooseShardCount(settings_, published_, added_bytes);
}

std::string IndexUpdate::MakeScratch() {
  std::string path = JoinPath(work_->Path(), std::to_string(scratch_count_++));
  CreateDirectories(path);
  return path;
}

IndexDraft IndexUpdate::DraftHere() {
  if (IsRemote(settings_.directory)) local_work_.emplace(CreateTemporaryDirectory());
  return {settings_, published_, std::nullopt, local_work_ ? local_work_->Path() : MakeScratch()};
}

void IndexUpdate::Publish(IndexDraft& draft, IndexReport& report) {
  const std::string staging = draft.MakeScratch();
  report.duplicates = draft.Stage(staging);
  if (!local_work_) return Publish(staging, report);
  const std::string uploaded = JoinPath(MakeScratch(), "shards");
  CopyTree(staging, uploaded);
  Publish(uploaded, report);
}

void IndexUpdate::Publish(const std::string& staging, IndexReport& report) {
  const std::string& index = settings_.directory;
  shard::Manifest next{published_.generation, published_.analyzer, schema_};
  next.shards.resize(shards());
  ParallelFor(
      shards(), [&](size_t number) { next.shards[number] = InstallShard(staging, number, index); },
      settings_.threads);
  if (next != published_) {
    // Side files that were built again, or files that were not yet listed, make no new generation.
    if (shard::ManifestText(next) != shard::ManifestText(published_)) ++next.generation;
    SyncPath(index);
    shard::WriteManifest(index, next);
    RemoveUnusedFiles(index, next);
  }

  for (const auto& [name, kind] : schema_) {
    if (!published_.schema.contains(name) && !shard::StandardKind(name))
      report.new_fields.emplace(name, kind);
  }
  report.generation = next.generation;
  report.documents = next.LiveDocuments();
  report.shards = shards();
  published_ = std::move(next);
}

}  // namespace nuthatch::indexer
