#include "searcher/expansion/term_walk.h"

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

}  // namespace

void TermWalk::From(std::string_view first, const std::function<bool(shard::TermsCursor&)>& visit) {
  for (const shard::SegmentReader* segment : segments_) {
    const shard::FieldTerms* terms = segment->terms().Field(field_);
    if (terms == nullptr) continue;
    shard::TermsCursor cursor(*terms);
    for (bool more = cursor.SeekCeiling(first); more && visit(cursor); more = cursor.Next()) CountStep();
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
    for (bool more = cursor.Next(); more; CountStep()) {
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

void TermWalk::CountStep() {
  if (steps_++ % 1024 == 0 && std::chrono::steady_clock::now() > deadline_) {
    throw QueryError(
        "the query ran out of time while looking for terms; narrow it, or raise search.timeout.ms");
  }
}

}  // namespace nuthatch::searcher
