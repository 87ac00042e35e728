#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "searcher/accel/pair_row.h"

namespace nuthatch::searcher {

// Finds the neighbours of a field's common terms by putting them back into their documents, one term at a
// time. Takes two bytes of memory for each position of the field.
class PairFinder {
 public:
  // `terms` are all that will be added.
  PairFinder(const shard::FieldTerms& field, std::span<const shard::TermInfo> terms);

  // False if the field's positions are mostly gaps, or too many to hold.
  bool usable() const { return !slots_.empty(); }

  // Adds to `row` the pairs that the term forms with itself and with the terms added before, and returns
  // its rank. A term that shares a position with one of those is left out, and gets no rank.
  std::optional<uint32_t> Add(const shard::TermInfo& term, PairRowWriter& row);

 private:
  static constexpr uint16_t kVacant = UINT16_MAX;

  void ReadTerm(const shard::TermInfo& term);
  bool Place();
  void Count(uint32_t key, int32_t doc);

  const shard::FieldTerms& field_;
  std::vector<uint32_t> doc_starts_;
  std::vector<uint16_t> slots_;  // The rank at each position, with a vacant slot around each document.
  uint32_t next_rank_ = 0;

  Postings postings_;
  std::vector<uint32_t> places_;  // The current term's positions, or its slots once it has been placed.
  std::vector<Postings> lists_;   // By pair key.
  std::vector<uint32_t> used_keys_;
};

}  // namespace nuthatch::searcher
