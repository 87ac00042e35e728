#include "indexer/update/draft.h"

#include <algorithm>

#include "base/directory.h"
#include "indexer/seal/merged_terms.h"
#include "indexer/seal/merger.h"
#include "indexer/seal/sealed_field.h"
#include "shard/fields.h"
#include "shard/lucene/postings_cursor.h"

namespace nuthatch::indexer {

using shard::DocId;
using shard::DocState;

DraftSegment DraftSegment::OpenNew(const std::string& directory) {
  const std::string name(kNewSegmentName);
  const shard::SegmentCommit commit{name, shard::ReadSegmentId(directory, name)};
  DraftSegment segment = OpenPublished(std::make_shared<shard::SegmentReader>(directory, commit), commit);
  segment.new_directory = directory;
  return segment;
}

DraftSegment DraftSegment::OpenPublished(std::shared_ptr<const shard::SegmentReader> reader,
                                         const shard::SegmentCommit& commit) {
  DraftSegment segment{.commit = commit,
                       .states = {reader->states().begin(), reader->states().end()},
                       .link_scores = {reader->link_scores().begin(), reader->link_scores().end()}};
  for (DocId doc = segment.states.size(); doc < reader->max_doc(); ++doc) {
    segment.states.push_back(reader->live_docs().IsLive(doc) ? DocState::kLive : DocState::kDead);
  }
  segment.link_scores.resize(reader->max_doc());
  segment.reader = std::move(reader);
  return segment;
}

uint32_t DraftSegment::Count(DocState state) const { return std::count(states.begin(), states.end(), state); }

void ForEachId(const DraftShard& segments,
               const std::function<void(std::string_view id, std::span<const DocAddress>)>& visit) {
  std::vector<const shard::SegmentReader*> readers;
  for (const DraftSegment& segment : segments) readers.push_back(segment.reader.get());
  std::vector<DocAddress> documents;
  ForEachMergedTerm(readers, shard::kIdField, [&](std::string_view id, std::span<const TermSource> sources) {
    documents.clear();
    for (const TermSource& source : sources) {
      shard::PostingsCursor postings(*source.field, *source.info);
      for (int32_t doc = postings.Next(); doc != shard::kNoMoreDocs; doc = postings.Next()) {
        if (segments[source.segment].states.at(doc) == DocState::kDead) continue;
        documents.push_back({source.segment, static_cast<DocId>(doc)});
      }
    }
    if (!documents.empty()) visit(id, documents);
  });
}

std::optional<DraftSegment> MergeDrafts(std::span<const DraftSegment> segments, const std::string& directory,
                                        const std::function<bool(DocAddress)>& wanted) {
  std::vector<MergeSource> sources;
  std::vector<DocState> states;
  std::vector<float> link_scores;
  for (size_t i = 0; i < segments.size(); ++i) {
    MergeSource& source = sources.emplace_back(MergeSource{segments[i].reader.get()});
    for (DocId doc = 0; doc < segments[i].states.size(); ++doc) {
      source.keep.push_back(segments[i].states[doc] != DocState::kDead && (!wanted || wanted({i, doc})));
      if (!source.keep.back()) continue;
      states.push_back(segments[i].states[doc]);
      link_scores.push_back(segments[i].link_scores[doc]);
    }
  }
  if (states.empty()) return std::nullopt;
  CreateDirectories(directory);
  MergeSegments(sources, directory);
  DraftSegment merged = DraftSegment::OpenNew(directory);
  merged.states = std::move(states);
  merged.link_scores = std::move(link_scores);
  return merged;
}

}  // namespace nuthatch::indexer
