#include "shard/lucene/terms_writer.h"

#include <algorithm>

namespace nuthatch::shard {
namespace {

std::unique_ptr<IndexOutput> CreatePositionsIfNeeded(NewSegment& segment, const FieldInfos& fields) {
  const bool needed =
      std::any_of(fields.begin(), fields.end(), [](const auto& f) { return f.has_positions(); });
  return needed ? segment.Create(kPositionsFormat, kPostingsSuffix) : nullptr;
}

// Finishes `file` and records its length.
void FinishAndMeasure(IndexOutput& file, DataOutput& meta) {
  meta.WriteLong(file.position() + kFooterSize);
  file.Finish();
}

}  // namespace

TermsWriter::TermsWriter(NewSegment& segment, const FieldInfos& fields)
    : segment_(segment),
      blocks_(segment.Create(kTermBlocksFormat, kPostingsSuffix)),
      trie_(segment.Create(kTermTrieFormat, kPostingsSuffix)),
      docs_(segment.Create(kDocsFormat, kPostingsSuffix)),
      positions_(CreatePositionsIfNeeded(segment, fields)),
      postings_(*docs_, positions_.get(), segment.max_doc()) {}

void TermsWriter::StartField(const FieldInfo& field, std::span<const uint8_t> norms) {
  field_number_ = field.number;
  postings_.StartField(field, norms);
  dictionary_.emplace(field, *blocks_);
}

void TermsWriter::FinishTerm(std::string_view term) {
  const TermInfo info = postings_.FinishTerm();
  if (info.doc_freq > 0) dictionary_->Add(term, info);
}

void TermsWriter::FinishField() {
  if (dictionary_->empty()) return;
  ++field_count_;
  field_summaries_.WriteVInt(field_number_);
  dictionary_->Finish(postings_.CountFieldDocs(), *trie_, field_summaries_);
}

void TermsWriter::Finish() {
  const auto terms_meta = segment_.Create(kTermsMetaFormat, kPostingsSuffix);
  terms_meta->WriteBigEndianInt(0x3FD76C17);
  terms_meta->WriteString(kPostingsInTermsFormat.codec);
  terms_meta->WriteBigEndianInt(kPostingsInTermsFormat.version);
  terms_meta->WriteBytes(segment_.info().id.data(), sizeof(SegmentId));
  terms_meta->WriteString(kPostingsSuffix);
  terms_meta->WriteVInt(kBlockSize);
  terms_meta->WriteVInt(field_count_);
  terms_meta->WriteBytes(field_summaries_.bytes());
  FinishAndMeasure(*trie_, *terms_meta);
  FinishAndMeasure(*blocks_, *terms_meta);
  terms_meta->Finish();

  const auto postings_meta = segment_.Create(kPostingsMetaFormat, kPostingsSuffix);
  for (const ImpactLimits& limits : {postings_.block_limits(), postings_.group_limits()}) {
    postings_meta->WriteInt(limits.count);
    postings_meta->WriteInt(limits.bytes);
  }
  FinishAndMeasure(*docs_, *postings_meta);
  if (positions_) FinishAndMeasure(*positions_, *postings_meta);
  postings_meta->Finish();
}

}  // namespace nuthatch::shard
