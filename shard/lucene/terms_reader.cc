#include "shard/lucene/terms_reader.h"

#include <algorithm>

namespace nuthatch::shard {

FieldTerms::FieldTerms(FieldInfo info, const TermFiles& files, DataInput& meta)
    : info_(std::move(info)),
      files_(files),
      term_count_(static_cast<int64_t>(meta.ReadVLong())),
      sum_total_term_freq_(static_cast<int64_t>(meta.ReadVLong())),
      sum_doc_freq_(info_.has_freqs() ? static_cast<int64_t>(meta.ReadVLong()) : sum_total_term_freq_),
      doc_count_(static_cast<int32_t>(meta.ReadVInt())) {
  if (term_count_ <= 0 || doc_count_ <= 0 || static_cast<uint32_t>(doc_count_) > files.max_doc ||
      sum_doc_freq_ < doc_count_ || sum_total_term_freq_ < sum_doc_freq_) {
    meta.Fail("a field's statistics do not fit its segment");
  }
  meta.ReadString();  // The least term.
  meta.ReadString();  // The greatest.
  trie_ = TermTrie(meta, files.trie);
}

std::optional<TermInfo> FieldTerms::Find(std::string_view term) const {
  const TermTrie::Match match = trie_.Find(term);
  if (!match.block.has_terms) return std::nullopt;
  thread_local TermBlock reused_block;
  TermBlock& block = reused_block;
  block.Load(*this, match.block.offset);
  const std::string_view suffix = term.substr(match.prefix_length);
  while (block.NextEntry()) {
    if (block.is_term() && block.suffix() == suffix) return block.Info();
  }
  return std::nullopt;
}

TermsCursor::TermsCursor(const FieldTerms& field) : field_(&field) { Restart(); }

void TermsCursor::Restart() {
  depth_ = 0;
  term_.clear();
  Descend(field_->trie().Find({}).block.offset);
}

void TermsCursor::Descend(uint64_t offset) {
  if (term_.size() > kMaxTermLength) field_->files().blocks.At(offset).Fail("a term is too long");
  if (depth_ == levels_.size()) levels_.push_back(std::make_unique<Level>());
  Level& level = *levels_[depth_++];
  level.prefix_length = term_.size();
  level.block.Load(*field_, offset);
}

bool TermsCursor::SeekCeiling(std::string_view target) {
  if (depth_ == 0 || target <= term_) Restart();
  // What is left of the blocks whose prefix the target has passed lies below the target.
  const size_t shared =
      std::mismatch(term_.begin(), term_.end(), target.begin(), target.end()).first - term_.begin();
  while (levels_[depth_ - 1]->prefix_length > shared) --depth_;
  return ScanTo(target);
}

bool TermsCursor::ScanTo(std::string_view target) {
  while (depth_ > 0) {
    Level& level = *levels_[depth_ - 1];
    if (!level.block.NextEntry()) {
      if (!level.block.LoadSibling()) {
        --depth_;
        target = {};  // The level's prefix was the target's, so all that follows is above it.
      }
      continue;
    }
    const std::string_view suffix = level.block.suffix();
    if (!target.empty()) {
      const std::string_view wanted = target.substr(level.prefix_length);
      const bool leads_to_target = !level.block.is_term() && wanted.starts_with(suffix);
      if (!leads_to_target) {
        if (suffix < wanted) continue;
        target = {};
      }
    }
    term_.resize(level.prefix_length);
    term_ += suffix;
    if (level.block.is_term()) return true;
    Descend(level.block.child_offset());
  }
  return false;
}

TermsReader::TermsReader(const SegmentFiles& files, const FieldInfos& fields) {
  if (!files.Has(kTermsMetaFormat, kPostingsSuffix)) return;
  TermFiles term_files{.blocks = files.Open(kTermBlocksFormat, kPostingsSuffix),
                       .trie = files.Open(kTermTrieFormat, kPostingsSuffix),
                       .docs = files.Open(kDocsFormat, kPostingsSuffix),
                       .max_doc = files.max_doc()};
  DataInput meta = files.Open(kTermsMetaFormat, kPostingsSuffix);
  CheckCodec(meta, kPostingsInTermsFormat);
  meta.Skip(sizeof(SegmentId));
  meta.Skip(meta.ReadByte());
  if (meta.ReadVInt() != kBlockSize) meta.Fail("postings have an unknown block size");

  for (uint32_t left = meta.ReadVInt(); left > 0; --left) {
    const FieldInfo* field = fields.Find(meta.ReadVInt());
    if (field == nullptr || !field->indexed()) meta.Fail("terms belong to an unknown field");
    if (field->has_positions() && term_files.positions.size() == 0) {
      term_files.positions = files.Open(kPositionsFormat, kPostingsSuffix);
    }
    fields_.try_emplace(field->name, *field, term_files, meta);
  }
}

const FieldTerms* TermsReader::Field(std::string_view name) const {
  const auto found = fields_.find(name);
  return found == fields_.end() ? nullptr : &found->second;
}

}  // namespace nuthatch::shard
