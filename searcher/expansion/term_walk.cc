#include "searcher/expansion/term_walk.h"

#include <algorithm>
#include <deque>

#include "searcher/expansion/edit_distance.h"
#include "searcher/query_error.h"
#include "shard/lucene/postings_cursor.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {
namespace {

bool IsLive(const shard::FieldTerms& field, shard::TermsCursor& term, const shard::LiveDocs& live_docs) {
  if (live_docs.deleted_count() == 0) return true;
  shard::PostingsCursor postings(field, term.info());
  while (postings.Next() != shard::kNoMoreDocs) {
    if (live_docs.IsLive(postings.doc())) return true;
  }
  return false;
}

void CountTermStep(uint32_t& steps, Deadline deadline) {
  if (steps++ % 1024 == 0 && std::chrono::steady_clock::now() > deadline) {
    throw QueryError(
        "the query ran out of time while looking for terms; narrow it, or raise search.timeout.ms");
  }
}

}  // namespace

void TermWalk::From(std::string_view first, const std::function<bool(shard::TermsCursor&)>& visit) {
  for (const shard::SegmentReader* segment : segments_) {
    const shard::FieldTerms* terms = segment->terms().Field(field_);
    if (terms == nullptr) continue;
    shard::TermsCursor cursor(*terms);
    for (bool more = cursor.SeekCeiling(first); more && visit(cursor); more = cursor.Next())
      CountTermStep(steps_, deadline_);
  }
}

void TermWalk::Near(std::string_view word, int max_edits, StatisticsScope scope,
                    const std::function<void(std::string_view, int)>& visit) {
  // Stepping over a few terms is cheaper than seeking past them.
  constexpr int kStepsBeforeSeek = 8;
  EditDistance distance(word, max_edits);
  for (const shard::SegmentReader* segment : segments_) {
    const shard::FieldTerms* terms = segment->terms().Field(field_);
    if (terms == nullptr) continue;
    shard::TermsCursor cursor(*terms);
    for (bool more = cursor.Next(); more; CountTermStep(steps_, deadline_)) {
      const int edits = distance.To(cursor.term());
      if (edits <= max_edits &&
          (scope == StatisticsScope::kLucene || IsLive(*terms, cursor, segment->live_docs()))) {
        visit(cursor.term(), edits);
      }
      const std::string& target = distance.NextPossible();
      int steps = 0;
      do {
        more = ++steps < kStepsBeforeSeek ? cursor.Next() : cursor.SeekCeiling(target);
      } while (more && cursor.term() < target && steps < kStepsBeforeSeek);
    }
  }
}

void ForEachContinuation(SegmentList segments, std::span<const std::string> fields, std::string_view prefix,
                         Deadline deadline, const std::function<void(std::string_view, int64_t)>& visit) {
  std::deque<shard::TermsCursor> cursors;
  std::vector<shard::TermsCursor*> heap;
  const auto is_later = [](const shard::TermsCursor* a, const shard::TermsCursor* b) {
    return a->term() > b->term();
  };
  const auto enter = [&](shard::TermsCursor& cursor) {
    if (!cursor.term().starts_with(prefix)) return;
    heap.push_back(&cursor);
    std::push_heap(heap.begin(), heap.end(), is_later);
  };
  for (const shard::SegmentReader* segment : segments) {
    for (const std::string& field : fields) {
      const shard::FieldTerms* terms = segment->terms().Field(field);
      if (terms != nullptr && cursors.emplace_back(*terms).SeekCeiling(prefix)) enter(cursors.back());
    }
  }
  uint32_t steps = 0;
  for (std::string term; !heap.empty();) {
    term = heap[0]->term();
    int64_t doc_freq = 0;
    do {
      CountTermStep(steps, deadline);
      std::pop_heap(heap.begin(), heap.end(), is_later);
      shard::TermsCursor& cursor = *heap.back();
      heap.pop_back();
      doc_freq += cursor.info().doc_freq;
      if (cursor.Next()) enter(cursor);
    } while (!heap.empty() && heap[0]->term() == term);
    visit(term, doc_freq);
  }
}

}  // namespace nuthatch::searcher
