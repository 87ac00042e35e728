#include "searcher/accel/pair_finder.h"

#include <algorithm>
#include <utility>

#include "shard/lucene/positions_reader.h"

namespace nuthatch::searcher {
namespace {

constexpr uint64_t kMaxSlotsPerToken = 8;
constexpr uint64_t kMaxSlots = uint64_t{1} << 30;
constexpr size_t kSlotsAhead = 16;
// Longer lists give their memory back, or each key would keep that of its longest.
constexpr size_t kKeptListDocs = 256;

}  // namespace

PairFinder::PairFinder(const shard::FieldTerms& field, std::span<const shard::TermInfo> terms)
    : field_(field), doc_starts_(field.files().max_doc) {
  if (static_cast<uint64_t>(field.sum_total_term_freq()) > kMaxSlots) return;
  std::vector<uint32_t>& last_positions = doc_starts_;
  for (const shard::TermInfo& term : terms) {
    ReadTerm(term);
    size_t end = 0;
    for (size_t i = 0; i < postings_.docs.size(); ++i) {
      end += postings_.freqs[i];
      uint32_t& last = last_positions[postings_.docs[i]];
      last = std::max(last, places_[end - 1]);
    }
  }
  uint64_t slot_count = 1;
  for (uint32_t& entry : doc_starts_) slot_count += uint64_t{std::exchange(entry, slot_count)} + 2;
  const uint64_t tokens = field.sum_total_term_freq() + doc_starts_.size();
  if (slot_count > std::min(kMaxSlots, kMaxSlotsPerToken * tokens)) return;
  slots_.assign(slot_count, kVacant);
  lists_.resize(2 * terms.size());
}

void PairFinder::ReadTerm(const shard::TermInfo& term) {
  ReadPostings(field_, term, postings_);
  shard::PositionsReader(field_, term).ReadAll(postings_.freqs, places_);
}

bool PairFinder::Place() {
  uint32_t* place = places_.data();
  for (size_t i = 0; i < postings_.docs.size(); ++i) {
    for (uint32_t left = postings_.freqs[i]; left > 0; --left) *place++ += doc_starts_[postings_.docs[i]];
  }
  for (size_t i = 0; i < places_.size(); ++i) {
    if (i + kSlotsAhead < places_.size()) __builtin_prefetch(slots_.data() + places_[i + kSlotsAhead]);
    if (places_[i] - 1 >= slots_.size() - 2 || slots_[places_[i]] != kVacant) {
      while (i > 0) slots_[places_[--i]] = kVacant;
      return false;
    }
    slots_[places_[i]] = next_rank_;
  }
  return true;
}

void PairFinder::Count(uint32_t key, int32_t doc) {
  Postings& list = lists_[key];
  if (list.docs.empty()) {
    used_keys_.push_back(key);
  } else if (list.docs.back() == doc) {
    ++list.freqs.back();
    return;
  }
  list.docs.push_back(doc);
  list.freqs.push_back(1);
}

std::optional<uint32_t> PairFinder::Add(const shard::TermInfo& term, PairRowWriter& row) {
  ReadTerm(term);
  if (!Place()) return std::nullopt;
  const uint32_t* place = places_.data();
  for (size_t i = 0; i < postings_.docs.size(); ++i) {
    for (uint32_t left = postings_.freqs[i]; left > 0; --left, ++place) {
      const uint16_t before = slots_[*place - 1];
      const uint16_t after = slots_[*place + 1];
      if (before < next_rank_) Count(PairKey(before, Side::kBefore), postings_.docs[i]);
      if (after != kVacant) Count(PairKey(after, Side::kAfter), postings_.docs[i]);
    }
  }

  std::sort(used_keys_.begin(), used_keys_.end());
  for (const uint32_t key : used_keys_) {
    Postings& list = lists_[key];
    row.Add(key, list);
    if (list.docs.size() > kKeptListDocs) list = Postings();
    list.docs.clear();
    list.freqs.clear();
  }
  used_keys_.clear();
  return next_rank_++;
}

}  // namespace nuthatch::searcher
