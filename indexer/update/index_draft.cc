#include "indexer/update/index_draft.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "indexer/update/merge_policy.h"
#include "indexer/update/shard_commit.h"
#include "indexer/update/side_files.h"
#include "segment/table.h"

namespace nuthatch::indexer {
namespace {

using shard::DocState;

std::vector<MergeRange> PlanWholeShard(const DraftShard& segments) {
  if (segments.empty() || (segments.size() == 1 && segments[0].Count(DocState::kDead) == 0)) return {};
  return {{0, segments.size()}};
}

std::vector<MergeRange> PlanTiers(const DraftShard& segments, bool may_join_batches,
                                  const IndexSettings& settings) {
  // A few more segments cost searches less than rewriting them costs a run.
  constexpr int64_t kMostBatchesLeftApart = 4;
  const bool joins = may_join_batches &&
                     std::count_if(segments.begin(), segments.end(), std::mem_fn(&DraftSegment::is_new)) >
                         kMostBatchesLeftApart;
  std::vector<SegmentSize> sizes;
  for (const DraftSegment& segment : segments) {
    sizes.push_back({segment.bytes, static_cast<uint32_t>(segment.size()), segment.Count(DocState::kDead),
                     joins && segment.is_new()});
  }
  return PlanMerges(sizes, settings.merge_factor, settings.most_merged_bytes);
}

// Documents from `first` to `last`, which may lie in several segments.
struct DocRange {
  DocAddress first;
  DocAddress last;
};

// Cuts the wanted documents into ranges of about `most_bytes` at most.
std::vector<DocRange> CutIntoRanges(const DraftShard& segments, const std::function<bool(DocAddress)>& wanted,
                                    uint64_t most_bytes) {
  std::vector<DocRange> ranges;
  uint64_t bytes = most_bytes;
  for (size_t i = 0; i < segments.size(); ++i) {
    for (shard::DocId doc = 0; doc < segments[i].size(); ++doc) {
      if (!wanted({i, doc})) continue;
      if (bytes >= most_bytes) {
        ranges.push_back({{i, doc}, {}});
        bytes = 0;
      }
      ranges.back().last = {i, doc};
      bytes += segments[i].bytes / segments[i].size();
    }
  }
  return ranges;
}

}  // namespace

IndexDraft::IndexDraft(const IndexSettings& settings, const shard::Manifest& published,
                       std::optional<size_t> only_shard, std::string scratch)
    : settings_(settings),
      published_(published),
      first_shard_(only_shard.value_or(0)),
      scratch_(std::move(scratch)),
      shards_(only_shard ? 1 : settings.shards.value()) {
  // An id's old and new shard agree modulo any divisor of both numbers.
  const size_t step = only_shard ? std::gcd(settings.shards.value(), published.shards.size()) : 1;
  for (size_t number = first_shard_ % step; number < published.shards.size(); number += step) {
    DraftShard segments = DraftSegment::OpenShard(settings.directory, published, number);
    DraftShard& draft = shards_[IsDividedAnew() ? 0 : number - first_shard_];
    std::move(segments.begin(), segments.end(), std::back_inserter(draft));
  }
}

bool IndexDraft::IsDividedAnew() const {
  return !published_.shards.empty() && published_.shards.size() != settings_.shards;
}

std::string IndexDraft::MakeScratch() {
  std::string path = JoinPath(scratch_.Path(), std::to_string(scratch_count_++));
  CreateDirectories(path);
  return path;
}

void IndexDraft::Divide() {
  if (IsDividedAnew()) Distribute(std::exchange(shards_[0], {}));
}

void IndexDraft::Distribute(const DraftShard& segments) {
  std::vector<std::vector<uint16_t>> targets;
  for (const DraftSegment& segment : segments) targets.emplace_back(segment.size(), UINT16_MAX);  // If dead.
  ForEachId(segments, [&](std::string_view id, std::span<const DocAddress> documents) {
    for (const auto& [segment, doc] : documents) targets[segment][doc] = HashPartition(id, *settings_.shards);
  });
  Progress progress("index, dividing", "shards", shards_.size());
  const auto fill = [&](size_t i) {
    shards_[i].clear();
    const auto belongs = [&](DocAddress at) { return targets[at.segment][at.doc] == first_shard_ + i; };
    for (const DocRange& range : CutIntoRanges(segments, belongs, settings_.most_merged_bytes)) {
      const auto sources = std::span(segments).first(range.last.segment + 1).subspan(range.first.segment);
      shards_[i].push_back(MergeDrafts(sources, MakeScratch(), [&](DocAddress at) {
        at.segment += range.first.segment;
        return range.first <= at && at <= range.last && belongs(at);
      }));
    }
    progress.Add(1);
  };
  ParallelFor(shards_.size(), fill, settings_.threads);
}

void IndexDraft::Merge(MergeScope scope) {
  std::vector<std::span<DraftSegment>> merges;
  for (DraftShard& draft : shards_) {
    std::erase_if(draft, [](const DraftSegment& s) { return s.Count(DocState::kDead) == s.size(); });
    for (const auto [begin, end] : scope == MergeScope::kWholeShards
                                       ? PlanWholeShard(draft)
                                       : PlanTiers(draft, scope == MergeScope::kTiersAndBatches, settings_)) {
      merges.emplace_back(draft.begin() + begin, draft.begin() + end);
    }
  }
  Progress progress("index, merging", "merges", merges.size());
  const auto merge = [&](size_t i) {
    DraftSegment merged = MergeDrafts(merges[i], MakeScratch());
    for (DraftSegment& source : merges[i]) {
      if (source.is_new()) RemoveAll(source.directory);
      source = {};
    }
    merges[i].front() = std::move(merged);
    progress.Add(1);
  };
  ParallelFor(merges.size(), merge, settings_.threads);
  for (DraftShard& draft : shards_) std::erase_if(draft, [](const DraftSegment& s) { return s.size() == 0; });
}

void IndexDraft::BuildSideFiles(const std::string& staging) {
  std::vector<std::pair<const DraftSegment*, std::string>> tasks;
  for (size_t i = 0; i < shards_.size(); ++i) {
    const std::string side = shard::SideDirectory(JoinPath(staging, shard::ShardName(first_shard_ + i)));
    for (const DraftSegment& segment : shards_[i]) tasks.emplace_back(&segment, side);
  }
  std::stable_sort(tasks.begin(), tasks.end(),
                   [](const auto& a, const auto& b) { return a.first->bytes > b.first->bytes; });
  Progress progress("index, finishing", "segments", tasks.size());
  const auto build = [&](size_t i) {
    const auto& [segment, side] = tasks[i];
    WriteMissingSideFiles(*segment, settings_,
                          segment->is_new() ? shard::SideDirectory(segment->directory) : side);
    progress.Add(1);
  };
  ParallelFor(tasks.size(), build, settings_.threads);
}

uint64_t IndexDraft::Stage(const std::string& directory) {
  Merge(settings_.optimize ? MergeScope::kWholeShards : MergeScope::kTiersAndBatches);
  BuildSideFiles(directory);
  ParallelFor(
      shards_.size(),
      [&](size_t i) { StageShard(settings_.directory, published_, first_shard_ + i, shards_[i], directory); },
      settings_.threads);
  uint64_t duplicates = 0;
  for (const DraftShard& draft : shards_) {
    for (const DraftSegment& segment : draft) {
      duplicates += std::count_if(segment.now.states.begin(), segment.now.states.end(), shard::IsDuplicate);
    }
  }
  return duplicates;
}

}  // namespace nuthatch::indexer
