#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/field_infos.h"
#include "shard/lucene/term_info.h"
#include "shard/lucene/term_trie.h"

namespace nuthatch::shard {

// Writes one field's terms as blocks (term_block.h) and the trie over them (term_trie.h). Terms wait on a
// stack until enough of them share a finished prefix; their block then takes their place.
class DictionaryWriter {
 public:
  DictionaryWriter(const FieldInfo& field, DataOutput& blocks)
      : has_freqs_(field.has_freqs()), has_positions_(field.has_positions()), output_(blocks) {}

  // Terms ascend in unsigned byte order.
  void Add(std::string_view term, const TermInfo& info);

  bool empty() const { return term_count_ == 0; }

  // Writes the trie to `trie`, and to `meta` what FieldTerms reads. Precondition: not empty.
  void Finish(uint32_t doc_count, DataOutput& trie, DataOutput& meta);

 private:
  struct Entry {
    size_t text_offset;  // In pending_text_: a whole term, or a block's prefix.
    size_t text_length;
    bool is_term;
    TermInfo info;
    uint64_t block_offset;
  };

  std::string_view Suffix(const Entry& entry, size_t prefix_length) const;
  void ClosePrefixesLongerThan(size_t length);
  void WriteBlocks(size_t prefix_length, size_t first_entry);
  BlockLocation WriteBlock(size_t prefix_length, std::span<const Entry> entries, bool is_last);
  void WriteStatistics(std::span<const Entry> entries);
  void WriteOffsets(std::span<const Entry> entries);

  bool has_freqs_;
  bool has_positions_;
  DataOutput& output_;
  TermTrieWriter trie_;

  std::vector<Entry> pending_;
  std::string pending_text_;
  std::vector<size_t> prefix_starts_;  // For each prefix of last_term_, its first pending entry.
  std::string first_term_;
  std::string last_term_;
  uint64_t term_count_ = 0;
  uint64_t sum_doc_freq_ = 0;
  uint64_t sum_total_term_freq_ = 0;
  BufferOutput section_;
  BufferOutput lengths_;
};

}  // namespace nuthatch::shard
