#include "searcher/accel/builder.h"

#include <algorithm>
#include <map>

#include "searcher/accel/accelerators.h"
#include "searcher/accel/pair_finder.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {
namespace {

struct CommonTerm {
  const shard::FieldTerms* field;
  shard::TermInfo info;
};

class AcceleratorWriter {
 public:
  AcceleratorWriter(const shard::SegmentReader& segment, const std::string& directory,
                    const AcceleratorLimits& limits)
      : segment_(segment),
        limits_(limits),
        output_(CreateSideFile(directory, segment.info(), kAcceleratorsFormat)) {}

  void Write() {
    const auto size = static_cast<double>(segment_.files().SizeInBytes());
    const bool with_pairs = segment_.max_doc() >= limits_.min_docs_for_pairs;
    FindCommonTerms(std::min(limits_.min_table_docs, with_pairs ? limits_.min_paired_docs : UINT32_MAX));
    WriteTables(static_cast<uint64_t>(size * limits_.table_share));
    if (with_pairs) WritePairs(static_cast<uint64_t>(size * limits_.total_share));
    WriteEntries();
  }

 private:
  void FindCommonTerms(uint32_t min_docs) {
    for (const shard::FieldInfo& info : segment_.fields()) {
      const shard::FieldTerms* field = segment_.terms().Field(info.name);
      if (field == nullptr) continue;
      if (field->sum_doc_freq() - field->term_count() + 1 < min_docs) continue;  // Such as ids.
      if (field->has_positions()) paired_fields_.push_back(field);
      for (shard::TermsCursor cursor(*field); cursor.Next();) {
        const shard::TermInfo& term = cursor.info();
        if (static_cast<uint32_t>(term.doc_freq) >= std::max(min_docs, 2U)) terms_.push_back({field, term});
      }
    }
    std::stable_sort(terms_.begin(), terms_.end(), [](const CommonTerm& a, const CommonTerm& b) {
      return a.info.doc_freq > b.info.doc_freq;
    });
  }

  void WriteTables(uint64_t end) {
    Postings postings;
    for (const auto& [field, term] : terms_) {
      // A list with a document for every few windows is as quick to decode.
      const uint32_t least = std::max(limits_.min_table_docs, std::min(512U, segment_.max_doc() / 128));
      if (static_cast<uint32_t>(term.doc_freq) < least || SizeSoFar() >= end) break;
      TermEntry& entry = entries_[term.docs_offset];
      entry.table = output_->position();
      ReadPostings(*field, term, postings);
      WriteRangeTable(postings, GradingOf(*field), segment_.max_doc(), *output_);
      if (!field->has_positions()) continue;
      const std::vector<BlockEntry> blocks = ListBlocks(*field, term);
      entry.blocks = Align();
      output_->WriteBytes(blocks.data(), blocks.size() * sizeof(BlockEntry));
    }
  }

  // Fields share the room by their numbers of tokens. The smaller go first, and pass on what they leave.
  void WritePairs(uint64_t end) {
    std::stable_sort(paired_fields_.begin(), paired_fields_.end(), [](const auto* a, const auto* b) {
      return a->sum_total_term_freq() < b->sum_total_term_freq();
    });
    double tokens_left = 0;
    for (const auto* field : paired_fields_) tokens_left += static_cast<double>(field->sum_total_term_freq());
    for (const shard::FieldTerms* field : paired_fields_) {
      if (SizeSoFar() >= end) return;
      const auto tokens = static_cast<double>(field->sum_total_term_freq());
      const double room = static_cast<double>(end - SizeSoFar()) * tokens / tokens_left;
      WritePairRows(*field, SizeSoFar() + static_cast<uint64_t>(room));
      tokens_left -= tokens;
    }
  }

  void WritePairRows(const shard::FieldTerms& field, uint64_t end) {
    std::vector<shard::TermInfo> terms;
    for (const CommonTerm& term : terms_) {
      const bool is_common = static_cast<uint32_t>(term.info.doc_freq) >= limits_.min_paired_docs;
      if (term.field == &field && is_common && terms.size() < kMaxPairedTerms) terms.push_back(term.info);
    }
    PairFinder finder(field, terms);
    if (!finder.usable()) return;
    const Grading grading = GradingOf(field);
    PairRowWriter row(grading, segment_.max_doc(), limits_.min_pair_table_docs);
    for (const shard::TermInfo& term : terms) {
      if (SizeSoFar() >= end) break;
      const std::optional<uint32_t> rank = finder.Add(term, row);
      if (!rank) continue;
      TermEntry& entry = entries_[term.docs_offset];
      entry.rank = *rank;
      entry.pair_row = output_->position();
      row.Finish(*output_);
    }
  }

  void WriteEntries() {
    output_->WriteBytes(std::string(kTableSlack, '\0'));
    Align();
    for (auto& [key, entry] : entries_) {
      entry.key = key;
      output_->WriteBytes(&entry, sizeof entry);
    }
    output_->WriteLong(entries_.size());
    output_->Finish();
  }

  uint64_t Align() {
    while (output_->position() % sizeof(uint64_t) != 0) output_->WriteByte(0);
    return output_->position();
  }

  uint64_t SizeSoFar() const { return output_->position() + entries_.size() * sizeof(TermEntry); }

  Grading GradingOf(const shard::FieldTerms& field) const {
    return {field, segment_.Norms(field.info().name)};
  }

  const shard::SegmentReader& segment_;
  const AcceleratorLimits& limits_;
  std::unique_ptr<shard::IndexOutput> output_;
  std::vector<CommonTerm> terms_;  // Commonest first.
  std::vector<const shard::FieldTerms*> paired_fields_;
  std::map<uint64_t, TermEntry> entries_;
};

}  // namespace

std::vector<std::string> BuildAccelerators(const shard::SegmentReader& segment, const std::string& directory,
                                           const AcceleratorLimits& limits) {
  if (segment.max_doc() < limits.min_docs_for_tables) return {};
  AcceleratorWriter(segment, directory, limits).Write();
  return {segment.info().name + "." + std::string(kAcceleratorsFormat.extension)};
}

}  // namespace nuthatch::searcher
