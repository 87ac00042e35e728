#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/field_infos.h"
#include "shard/lucene/term_block.h"
#include "shard/lucene/term_trie.h"

namespace nuthatch::shard {

// The inputs that a field's terms and postings are read from. Each ends at a file's footer.
struct TermFiles {
  DataInput blocks;
  DataInput trie;
  DataInput docs;
  DataInput positions;
  uint32_t max_doc = 0;
};

// The terms of one field of one segment, in unsigned byte order. Immutable, so thread-safe.
class FieldTerms {
 public:
  // Consumes from `meta` what DictionaryWriter::Finish wrote there.
  FieldTerms(FieldInfo info, const TermFiles& files, DataInput& meta);

  std::optional<TermInfo> Find(std::string_view term) const;

  int64_t term_count() const { return term_count_; }
  int32_t doc_count() const { return doc_count_; }
  int64_t sum_doc_freq() const { return sum_doc_freq_; }
  int64_t sum_total_term_freq() const { return sum_total_term_freq_; }
  bool has_freqs() const { return info_.has_freqs(); }
  bool has_positions() const { return info_.has_positions(); }

  const FieldInfo& info() const { return info_; }
  const TermFiles& files() const { return files_; }
  const TermTrie& trie() const { return trie_; }

 private:
  FieldInfo info_;
  TermFiles files_;
  int64_t term_count_;
  int64_t sum_total_term_freq_;
  int64_t sum_doc_freq_;
  int32_t doc_count_;
  TermTrie trie_;
};

// Walks a field's terms in order. Starts before the first term.
class TermsCursor {
 public:
  explicit TermsCursor(const FieldTerms& field);

  // Both return false at the end. Seeking forward costs the less, the nearer the target is.
  bool Next() { return ScanTo({}); }
  bool SeekCeiling(std::string_view target);

  // Both are valid until the cursor moves.
  std::string_view term() const { return term_; }
  const TermInfo& info() { return levels_[depth_ - 1]->block.Info(); }

 private:
  struct Level {
    TermBlock block;
    size_t prefix_length = 0;
  };

  void Restart();
  void Descend(uint64_t offset);
  // Moves to the next term that is not below `target`.
  bool ScanTo(std::string_view target);

  const FieldTerms* field_;
  std::vector<std::unique_ptr<Level>> levels_;  // From the root; those from depth_ on are spare.
  size_t depth_ = 0;
  std::string term_;
};

// The term dictionary and postings of one segment. Damaged bytes throw CorruptError.
class TermsReader {
 public:
  // `files` must outlive the reader.
  TermsReader(const SegmentFiles& files, const FieldInfos& fields);

  // Null when the field has no terms in this segment.
  const FieldTerms* Field(std::string_view name) const;

 private:
  std::map<std::string, FieldTerms, std::less<>> fields_;
};

}  // namespace nuthatch::shard
