#pragma once

// One block of the term dictionary: the terms, and the deeper blocks, that share a prefix. A prefix with
// too many entries has several blocks, one after another.
//
//   vint (entries << 1 | is the prefix's last block)
//   vlong (suffix bytes << 3 | has only terms << 2 | compression), the suffixes
//   vint (length bytes << 1 | all equal), those bytes or just one: a vint for each entry. In a block with
//     deeper blocks it is (length << 1 | is a block), and a block adds a vlong of its distance back.
//   vint size, statistics: vint (doc_freq << 1) and vlong (total_term_freq - doc_freq), or for a run of
//     terms that occur once, vint ((count - 1) << 1 | 1)
//   vint size, postings offsets, each relative to the previous term's

#include <cstdint>
#include <string>
#include <string_view>

#include "shard/lucene/term_info.h"

namespace nuthatch::shard {

class FieldTerms;

inline constexpr size_t kMaxTermLength = 32766;

// Walks the entries of a block. Not movable, because it points into itself.
class TermBlock {
 public:
  TermBlock() = default;
  TermBlock(const TermBlock&) = delete;
  TermBlock& operator=(const TermBlock&) = delete;

  // Stands before the first entry.
  void Load(const FieldTerms& field, uint64_t offset);

  // Loads the next block of the same prefix; false if this is its last.
  bool LoadSibling();

  // False at the end of this block.
  bool NextEntry() {
    if (entries_left_ == 0) return false;
    --entries_left_;
    const uint32_t code = lengths_.ReadVInt();
    is_term_ = only_terms_ || (code & 1) == 0;
    suffix_ = suffixes_.ReadBytes(only_terms_ ? code : code >> 1);
    if (is_term_) {
      ++terms_behind_;
    } else {
      ReadChildOffset();
    }
    return true;
  }

  std::string_view suffix() const { return suffix_; }
  bool is_term() const { return is_term_; }
  uint64_t child_offset() const { return child_offset_; }

  // Precondition: is_term().
  const TermInfo& Info();

 private:
  void ReadSuffixes(DataInput& input);
  void ReadChildOffset();
  void ReadStatistics();
  void ReadOffsets();

  const FieldTerms* field_ = nullptr;
  uint64_t offset_ = 0;
  uint64_t end_offset_ = 0;
  bool is_last_ = true;
  bool only_terms_ = true;
  std::string unpacked_suffixes_;
  std::string unpacked_lengths_;
  DataInput suffixes_;
  DataInput lengths_;
  DataInput statistics_;
  DataInput offsets_;

  uint32_t entries_left_ = 0;
  std::string_view suffix_;
  bool is_term_ = false;
  uint64_t child_offset_ = 0;

  uint32_t terms_behind_ = 0;  // Passed, but not yet decoded into info_.
  uint32_t singles_left_ = 0;
  TermInfo info_;
};

}  // namespace nuthatch::shard
