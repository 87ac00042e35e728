#include "indexer/update/shard_commit.h"

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "indexer/seal/sealed_field.h"
#include "indexer/update/index_files.h"

namespace nuthatch::indexer {
namespace {

using shard::DocState;

std::string StagedEntryPath(const std::string& staging, size_t number) {
  return JoinPath(staging, shard::ShardName(number) + ".json");
}

std::string FolderOf(const std::string& root, const shard::ShardEntry& entry, bool is_side) {
  return JoinPath(root, is_side ? shard::SideDirectory(entry.name) : entry.name);
}

std::vector<std::string> NamesIfAny(const std::string& directory) {
  return IsDirectory(directory) ? ListDirectory(directory) : std::vector<std::string>();
}

// No Lucene file holds its segment's name but the .si, whose list readers rename as they do here.
void MoveSegmentFiles(const std::string& from, const std::string& to, const std::string& name) {
  for (const std::string& file : ListDirectory(from)) {
    Rename(JoinPath(from, file), JoinPath(to, name + file.substr(kNewSegmentName.size())));
  }
}

// Writes a new .liv file if the segment's deletes have changed, and records them in `commit`.
void CommitDeletes(const DraftSegment& segment, const std::string& directory, uint64_t generation,
                   shard::SegmentCommit& commit) {
  shard::LiveDocs live(segment.size());
  bool changed = false;
  for (shard::DocId doc = 0; doc < segment.size(); ++doc) {
    if (segment.now.states[doc] != DocState::kLive) live.Delete(doc);
    changed |= live.IsLive(doc) != (segment.is_new() || segment.published.states[doc] == DocState::kLive);
  }
  if (!changed) return;
  commit.deleted_count = live.deleted_count();
  commit.deletes_generation = live.deleted_count() == 0 ? 0 : generation;
  if (live.deleted_count() > 0) live.Write(directory, {commit.name, commit.id}, generation);
}

bool NeedsLedger(const DraftSegment& segment) {
  const std::vector<float>& scores = segment.now.link_scores;
  return segment.Count(DocState::kLive) + segment.Count(DocState::kDead) < segment.size() ||
         std::any_of(scores.begin(), scores.end(), [](float score) { return score != 0; });
}

// Reads only the files that the entry does not know yet.
std::vector<shard::ShardFile> ListShardFiles(const std::string& index, const std::string& staging,
                                             const shard::ShardEntry& entry,
                                             const shard::CommitPoint& commit) {
  std::map<std::pair<bool, std::string>, const shard::ShardFile*> known;
  for (const shard::ShardFile& file : entry.files) known[{file.is_side, file.name}] = &file;
  const FilesInUse in_use(entry, commit);
  std::vector<shard::ShardFile> files;
  for (const bool is_side : {false, true}) {
    std::map<std::string, const std::string*> roots;
    for (const std::string* root : {&index, &staging}) {
      for (const std::string& name : NamesIfAny(FolderOf(*root, entry, is_side))) roots[name] = root;
    }
    for (const auto& [name, root] : roots) {
      if (!in_use.Has(name)) continue;
      if (const auto found = known.find({is_side, name}); root == &index && found != known.end()) {
        files.push_back(*found->second);
      } else {
        files.push_back(shard::DescribeFile(JoinPath(FolderOf(*root, entry, is_side), name), is_side));
      }
    }
  }
  return files;
}

}  // namespace

void StageShard(const std::string& index, const shard::Manifest& published, size_t number,
                const DraftShard& draft, const std::string& staging) {
  const bool existed = number < published.shards.size();
  shard::ShardEntry entry = existed ? published.shards[number] : shard::ShardEntry{shard::ShardName(number)};
  const shard::CommitPoint before =
      existed ? shard::ReadCommit(FolderOf(index, entry, false), entry.commit) : shard::CommitPoint();
  const std::string directory = FolderOf(staging, entry, false);
  const std::string side = FolderOf(staging, entry, true);
  CreateDirectories(directory);
  CreateDirectories(side);

  const uint64_t generation = published.generation + 1;
  shard::CommitPoint commit{generation, before.next_segment_number};
  std::vector<shard::SegmentLedger> ledger;
  entry.live_documents = 0;
  for (const DraftSegment& segment : draft) {
    shard::SegmentCommit& segment_commit = commit.segments.emplace_back(segment.commit);
    if (segment.is_new()) {
      segment_commit.name = "_" + shard::Base36(commit.next_segment_number++);
      MoveSegmentFiles(segment.directory, directory, segment_commit.name);
      MoveSegmentFiles(shard::SideDirectory(segment.directory), side, segment_commit.name);
    }
    CommitDeletes(segment, directory, generation, segment_commit);
    ledger.push_back({segment.now.link_scores, segment.now.states});
    entry.live_documents += segment.Count(DocState::kLive);
  }

  const bool commit_changed = !existed || commit.segments != before.segments;
  const auto differs = [](const DraftSegment& segment) { return segment.now != segment.published; };
  if (std::none_of(draft.begin(), draft.end(), NeedsLedger)) {
    entry.ledger = 0;
  } else if (commit_changed || std::any_of(draft.begin(), draft.end(), differs)) {
    shard::Ledger::Write(side, generation, ledger);
    entry.ledger = generation;
  }
  if (commit_changed) {
    shard::WriteCommit(directory, commit);
    entry.commit = generation;
  }
  entry.files = ListShardFiles(index, staging, entry, commit);
  WriteFile(StagedEntryPath(staging, number), shard::ShardEntryText(entry));
}

shard::ShardEntry InstallShard(const std::string& staging, size_t number, const std::string& index) {
  const std::string entry_path = StagedEntryPath(staging, number);
  shard::ShardEntry entry = shard::ParseShardEntry(ReadFile(entry_path), entry_path);
  // The commit goes last, as its name sorts after those of segments.
  for (const bool is_side : {true, false}) {
    const std::string from = FolderOf(staging, entry, is_side);
    const std::string to = FolderOf(index, entry, is_side);
    const std::vector<std::string> names = NamesIfAny(from);
    if (names.empty()) continue;
    SyncTree(from);
    if (!Exists(to)) {
      Rename(from, to);
      continue;
    }
    for (const std::string& name : names) Rename(JoinPath(from, name), JoinPath(to, name));
    SyncPath(to);
  }
  return entry;
}

}  // namespace nuthatch::indexer
