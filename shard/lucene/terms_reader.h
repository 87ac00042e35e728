#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nuthatch::shard {

// A term's statistics (deleted documents count) and where its postings lie.
struct TermInfo {
  int32_t doc_freq = 0;
  int64_t total_term_freq = 0;
};

// The terms of one field of one segment, in unsigned byte order. Immutable, so thread-safe.
class FieldTerms {
 public:
  std::optional<TermInfo> Find(std::string_view term) const;

  int64_t term_count() const;
  int32_t doc_count() const;
  int64_t sum_doc_freq() const;
  int64_t sum_total_term_freq() const;
  bool has_freqs() const;
  bool has_positions() const;
};

// Walks a field's terms in order. Starts before the first term.
class TermsCursor {
 public:
  explicit TermsCursor(const FieldTerms& field);

  // Both return false at the end.
  bool Next();
  bool SeekCeiling(std::string_view target);

  std::string_view term() const;
  const TermInfo& info();
};

// The term dictionary and postings of one segment. Damaged bytes throw CorruptError.
class TermsReader {
 public:
  // Constructor: the segment's mapped files, id, document count and field infos.

  // Null when the field has no terms in this segment.
  const FieldTerms* Field(std::string_view name) const;
};

}  // namespace nuthatch::shard
