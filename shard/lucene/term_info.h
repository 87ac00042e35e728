#pragma once

#include <cstdint>

#include "shard/lucene/bit_packing.h"
#include "shard/lucene/codec_file.h"

namespace nuthatch::shard {

inline constexpr FileFormat kTermBlocksFormat{"tim", "BlockTreeTermsDict"};
inline constexpr FileFormat kTermTrieFormat{"tip", "BlockTreeTermsIndex"};
inline constexpr FileFormat kTermsMetaFormat{"tmd", "BlockTreeTermsMeta", 0, true};
inline constexpr FileFormat kDocsFormat{"doc", "Lucene103PostingsWriterDoc"};
inline constexpr FileFormat kPositionsFormat{"pos", "Lucene103PostingsWriterPos"};
inline constexpr FileFormat kPostingsMetaFormat{"psm", "Lucene103PostingsWriterMeta", 0, true};
// A second header inside the terms' metadata file.
inline constexpr FileFormat kPostingsInTermsFormat{"tmd", "Lucene103PostingsWriterTerms"};

// Postings have a second level of skip data before each whole group of this many documents.
inline constexpr uint32_t kGroupSize = 32 * kBlockSize;

// A term's statistics (deleted documents count) and where its postings lie.
struct TermInfo {
  int32_t doc_freq = 0;
  int32_t only_doc = 0;  // When doc_freq is 1, the document is kept here and has no postings.
  int64_t total_term_freq = 0;
  uint64_t docs_offset = 0;  // Identifies the term within its segment when doc_freq is over 1.
  uint64_t positions_offset = 0;
  uint64_t packed_positions_size = 0;  // Bytes before the last, partial block. Known above 128 positions.
};

}  // namespace nuthatch::shard
