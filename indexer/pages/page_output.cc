#include "indexer/pages/page_output.h"

#include <fmt/core.h>

#include <mutex>

#include "base/directory.h"
#include "indexer/pages/notebook.h"
#include "indexer/pages/page_job.h"

namespace nuthatch::indexer {

constexpr size_t kHugeDocumentBytes = 16 << 20;

PageOutput::PageOutput(const ReduceTask& task, size_t most_batch_bytes)
    : task_(task),
      most_batch_bytes_(most_batch_bytes),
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
  SealBatch();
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
    batch_name_ = fmt::format("segments/{}-{}", task_.partition, batch_count_++);
    CreateDirectories(JoinPath(task_.directory, batch_name_));
    batch_.emplace(JoinPath(task_.directory, batch_name_));
  }
  entry.segment = batch_name_;
  entry.doc = batch_->Add(page.document);
  entry.fingerprint = page.fingerprint;
  entry.digest = page.digest;
  batch_bytes_ += bytes;
  if (batch_bytes_ >= most_batch_bytes_) SealBatch();
}

void PageOutput::SealBatch() {
  if (batch_) batch_->Seal();
  batch_.reset();
  batch_bytes_ = 0;
}

}  // namespace nuthatch::indexer
