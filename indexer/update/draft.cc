#include "indexer/update/draft.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "indexer/seal/merged_terms.h"
#include "indexer/seal/merger.h"
#include "indexer/seal/sealed_field.h"
#include "shard/fields.h"
#include "shard/lucene/postings_cursor.h"

namespace nuthatch::indexer {
namespace {

using shard::DocId;
using shard::DocState;

DraftSegment::Standing AllLive(uint32_t count) {
  return {std::vector(count, DocState::kLive), std::vector<float>(count)};
}

// What a shard without a ledger says.
DraftSegment::Standing StandingByDeletes(const DraftSegment& segment, const shard::SegmentInfo& info) {
  DraftSegment::Standing standing = AllLive(info.max_doc);
  if (segment.commit.deletes_generation == 0) return standing;
  const auto live = shard::LiveDocs::Read(segment.directory, info, segment.commit.deletes_generation);
  for (DocId doc = 0; doc < info.max_doc; ++doc) {
    if (!live.IsLive(doc)) standing.states[doc] = DocState::kDead;
  }
  return standing;
}

void ReadLedger(const std::string& side_directory, uint64_t generation, DraftShard& segments) {
  std::vector<uint32_t> sizes;
  for (const DraftSegment& segment : segments) sizes.push_back(segment.size());
  const shard::Ledger ledger(side_directory, generation, sizes);
  for (size_t i = 0; i < segments.size(); ++i) {
    const auto& [scores, states] = ledger.segment(i);
    segments[i].now = {{states.begin(), states.end()}, {scores.begin(), scores.end()}};
  }
}

}  // namespace

DraftSegment DraftSegment::OpenNew(const std::string& directory) {
  DraftSegment segment;
  segment.directory = directory;
  segment.commit.name = kNewSegmentName;
  segment.commit.id = shard::ReadSegmentId(directory, segment.commit.name);
  segment.bytes = segment.Reader().files().SizeInBytes();
  segment.now = AllLive(segment.Reader().max_doc());
  segment.ReleasePages();  // A shard may get hundreds.
  return segment;
}

DraftShard DraftSegment::OpenShard(const std::string& index, const shard::Manifest& manifest, size_t number) {
  const shard::ShardEntry& entry = manifest.shards.at(number);
  const std::string directory = JoinPath(index, entry.name);
  const std::string side = shard::SideDirectory(directory);
  const std::vector<std::string> side_names =
      IsDirectory(side) ? ListDirectory(side) : std::vector<std::string>();
  DraftShard segments;
  for (const shard::SegmentCommit& commit : shard::ReadCommit(directory, entry.commit).segments) {
    DraftSegment& segment = segments.emplace_back();
    segment.directory = directory;
    segment.label = PublishedLabel(number, segments.size() - 1);
    segment.commit = commit;
    for (const std::string& name : side_names) {
      if (shard::SegmentOfFile(name) == commit.name) segment.side_files.push_back(JoinPath(side, name));
    }
    const shard::SegmentInfo info = shard::ReadSegmentInfo(directory, commit.name, commit.id);
    for (const std::string& name : info.files) segment.bytes += FileSize(JoinPath(directory, name));
    segment.now = entry.ledger == 0 ? StandingByDeletes(segment, info) : AllLive(info.max_doc);
    // Here it costs nothing, and shows damage before any work.
    if (!IsRemote(index)) segment.Reader();
  }
  if (entry.ledger != 0) ReadLedger(side, entry.ledger, segments);
  for (DraftSegment& segment : segments) segment.published = segment.now;
  return segments;
}

const shard::SegmentReader& DraftSegment::Reader() const {
  if (!reader_) {
    reader_ = std::make_shared<shard::SegmentReader>(
        directory, commit, IsRemote(directory) ? std::vector<std::string>() : side_files);
  }
  return *reader_;
}

void DraftSegment::ReleasePages() const {
  if (reader_) reader_->files().ReleasePages();
}

uint32_t DraftSegment::Count(DocState state) const {
  return std::count(now.states.begin(), now.states.end(), state);
}

std::string PublishedLabel(size_t shard, size_t segment) { return fmt::format("{}.{}", shard, segment); }

void ForEachId(const DraftShard& segments,
               const std::function<void(std::string_view id, std::span<const DocAddress>)>& visit) {
  std::vector<const shard::SegmentReader*> readers;
  for (const DraftSegment& segment : segments) readers.push_back(&segment.Reader());
  std::vector<DocAddress> documents;
  ForEachMergedTerm(readers, shard::kIdField, [&](std::string_view id, std::span<const TermSource> sources) {
    documents.clear();
    for (const TermSource& source : sources) {
      shard::PostingsCursor postings(*source.field, *source.info);
      for (int32_t doc = postings.Next(); doc != shard::kNoMoreDocs; doc = postings.Next()) {
        if (segments[source.segment].now.states.at(doc) == DocState::kDead) continue;
        documents.push_back({source.segment, static_cast<DocId>(doc)});
      }
    }
    if (!documents.empty()) visit(id, documents);
  });
}

DraftSegment MergeDrafts(std::span<const DraftSegment> segments, const std::string& directory,
                         const std::function<bool(DocAddress)>& wanted) {
  std::vector<MergeSource> sources;
  DraftSegment::Standing standing;
  std::vector<uint32_t> tags;
  for (size_t i = 0; i < segments.size(); ++i) {
    const DraftSegment& segment = segments[i];
    MergeSource& source = sources.emplace_back(MergeSource{&segment.Reader()});
    for (DocId doc = 0; doc < segment.size(); ++doc) {
      source.keep.push_back(segment.now.states[doc] != DocState::kDead && (!wanted || wanted({i, doc})));
      if (!source.keep.back()) continue;
      standing.states.push_back(segment.now.states[doc]);
      standing.link_scores.push_back(segment.now.link_scores[doc]);
      if (!segment.tags.empty()) tags.push_back(segment.tags[doc]);
    }
  }
  CreateDirectories(directory);
  MergeSegments(sources, directory);
  DraftSegment merged = DraftSegment::OpenNew(directory);
  merged.now = std::move(standing);
  merged.tags = std::move(tags);
  return merged;
}

}  // namespace nuthatch::indexer
