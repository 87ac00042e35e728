#include "indexer/pages/page_output.h"

#include <fmt/core.h>

#include <mutex>

#include "base/directory.h"
#include "indexer/pages/notebook.h"
#include "indexer/pages/page_job.h"

namespace nuthatch::indexer {

constexpr size_t kHugeDocumentBytes = 16 << 20;

PageOutput::PageOutput(const ReduceTask& task, size_t most_batch_bytes, uint64_t most_joined_bytes)
    : task_(task),
      most_batch_bytes_(most_batch_bytes),
      most_joined_bytes_(most_joined_bytes),
      entries_(task.OutputPart(kEntriesTable), PageEntry::kJavaClass, Compression::kNone),
      left_out_(task.OutputPart(kLeftOutTable), LeftOutPage::kJavaClass, Compression::kNone) {}

void PageOutput::Add(PageOutcome outcome) {
  PageEntry& entry = outcome.entry;
  const bool was_indexed = !entry.segment.empty();
  if (!outcome.left_out.empty()) {
    Count(was_indexed ? kRemovedCounter : outcome.left_out);
    return left_out_.Append(outcome.id, Encode(LeftOutPage{std::string(outcome.left_out)}));
  }
  if (outcome.document && (!was_indexed || entry.fingerprint != outcome.document->fingerprint)) {
    Index(*outcome.document, entry);
  } else if (entry.is_in_segments) {
    Count(kUnchangedCounter);
  }
  if (entry.is_removed) Count("taken down by nutch remove");
  if (entry.notes && !entry.notes->canonical.empty()) Count(kCanonicalCounter);
  entries_.Append(outcome.id, Encode(entry));
  ++entry_count_;
}

void PageOutput::Close() {
  if (batch_) SealBatch();
  if (!sealed_.empty()) JoinBatches();
  task_.counters[std::string(kEntriesCounter)] += entry_count_;
  entries_.Close();
  left_out_.Close();
}

void PageOutput::Index(const PageDocument& page, PageEntry& entry) {
  // A huge page takes several times its size to invert, so the tasks of one process take turns at them.
  static std::mutex huge_page_turn;
  std::unique_lock turn(huge_page_turn, std::defer_lock);
  const size_t bytes = page.document.Weight();
  if (bytes > kHugeDocumentBytes) turn.lock();

  Count(kIndexedCounter);
  if (!batch_) {
    CreateDirectories(BatchDirectory());
    batch_.emplace(BatchDirectory());
  }
  entry.segment = SegmentLabel();
  entry.doc = sealed_documents_ + batch_->Add(page.document);
  entry.fingerprint = page.fingerprint;
  entry.digest = page.digest;
  batch_bytes_ += bytes;
  if (batch_bytes_ >= most_batch_bytes_) SealBatch();
}

void PageOutput::SealBatch() {
  batch_->Seal();
  batch_.reset();
  batch_bytes_ = 0;
  sealed_.push_back(DraftSegment::OpenNew(BatchDirectory()));
  sealed_documents_ += sealed_.back().size();
  uint64_t bytes_with_another = sealed_.back().bytes;
  for (const DraftSegment& batch : sealed_) bytes_with_another += batch.bytes;
  if (bytes_with_another > most_joined_bytes_) JoinBatches();
}

void PageOutput::JoinBatches() {
  const std::string segment = JoinPath(task_.directory, SegmentLabel());
  CreateDirectories(ParentPath(segment));
  if (sealed_.size() == 1) {
    Rename(sealed_[0].directory, segment);
  } else {
    MergeDrafts(sealed_, segment);
    for (const DraftSegment& batch : sealed_) RemoveAll(batch.directory);
  }
  sealed_.clear();
  sealed_documents_ = 0;
  ++segment_count_;
}

std::string PageOutput::BatchDirectory() const {
  return JoinPath(task_.scratch, fmt::format("batch-{}-{}", task_.partition, sealed_.size()));
}

std::string PageOutput::SegmentLabel() const {
  return fmt::format("segments/{}-{}", task_.partition, segment_count_);
}

}  // namespace nuthatch::indexer
