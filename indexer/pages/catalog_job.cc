#include "indexer/pages/catalog_job.h"

#include <deque>

#include "indexer/document.h"
#include "indexer/pages/page_entry.h"
#include "mapreduce/recipe.h"

namespace nuthatch::indexer {
namespace {

PageEntry EntryOfDocument(const DraftSegment& segment, shard::DocId doc) {
  const auto hidden = [&](std::string_view field) {
    const shard::NumericColumn* column = segment.Reader().Numbers(field);
    return column == nullptr ? 0 : column->Get(doc).value_or(0);
  };
  return {.segment = segment.label,
          .doc = doc,
          .fingerprint = hidden(kFingerprintField),
          .fetched = hidden(kFetchedField),
          .digest = {hidden(kDigestHighField), hidden(kDigestLowField)},
          .score = segment.now.link_scores[doc],
          .crawl_duplicate = segment.now.states[doc] == shard::DocState::kCrawlDuplicate};
}

// Writes one shard's documents into its parts: every shards-th from its own number on.
class CatalogReducer final : public Reducer {
 public:
  CatalogReducer(const std::string& index, const shard::Manifest& manifest, size_t parts,
                 const ReduceTask& task)
      : draft_(DraftSegment::OpenShard(index, manifest, task.partition)), shards_(manifest.shards.size()) {
    for (size_t part = task.partition; part < parts; part += shards_) {
      parts_.emplace_back(JoinPath(task.directory, PartName(part)), PageEntry::kJavaClass,
                          Compression::kNone);
    }
  }

  void Reduce(std::string_view, Values&) override {}

  void Finish() override {
    ForEachId(draft_, [this](std::string_view id, std::span<const DocAddress> documents) {
      const auto [segment, doc] = documents.back();
      parts_[HashPartition(id, parts_.size() * shards_) / shards_].Append(
          id, Encode(EntryOfDocument(draft_[segment], doc)));
    });
    for (MapFileWriter& part : parts_) part.Close();
  }

 private:
  DraftShard draft_;
  size_t shards_;
  std::deque<MapFileWriter> parts_;
};

void DefineCatalog(Job& job, const Config&, const std::string& index, size_t parts) {
  const shard::Manifest& manifest = job.Keep(shard::ReadManifest(index));
  job.make_reducer = [&, parts](const ReduceTask& task) {
    return std::make_unique<CatalogReducer>(index, manifest, parts, task);
  };
}

}  // namespace

Job MakeCatalogJob(const IndexUpdate& update, size_t partitions, const Config& config) {
  const size_t shards = update.published().shards.size();
  Job job{.name = "index, listing its documents", .partitions = shards};
  SetTasks<DefineCatalog>(job, config, update.settings().directory,
                          partitions % shards == 0 ? partitions : shards);
  return job;
}

}  // namespace nuthatch::indexer
