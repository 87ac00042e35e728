#include "indexer/seal/merged_terms.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "shard/segment_reader.h"

namespace nuthatch::indexer {

void ForEachMergedTerm(std::span<const shard::SegmentReader* const> segments, std::string_view field,
                       const std::function<void(std::string_view, std::span<const TermSource>)>& visit) {
  struct Walk {
    size_t segment;
    const shard::FieldTerms* field;
    shard::TermsCursor cursor;
  };
  std::deque<Walk> walks;
  std::vector<Walk*> taken;
  for (size_t i = 0; i < segments.size(); ++i) {
    const shard::FieldTerms* terms = segments[i]->terms().Field(field);
    if (terms != nullptr) taken.push_back(&walks.emplace_back(Walk{i, terms, shard::TermsCursor(*terms)}));
  }

  const auto later = [](const Walk* a, const Walk* b) {
    const int order = a->cursor.term().compare(b->cursor.term());
    return order != 0 ? order > 0 : a->segment > b->segment;
  };
  std::vector<Walk*> heap;
  std::vector<TermSource> sources;
  while (true) {
    for (Walk* walk : taken) {
      if (!walk->cursor.Next()) continue;
      heap.push_back(walk);
      std::push_heap(heap.begin(), heap.end(), later);
    }
    if (heap.empty()) return;
    taken.clear();
    sources.clear();
    const std::string_view term = heap.front()->cursor.term();
    do {
      std::pop_heap(heap.begin(), heap.end(), later);
      Walk* walk = taken.emplace_back(heap.back());
      heap.pop_back();
      sources.push_back({walk->segment, walk->field, &walk->cursor.info()});
    } while (!heap.empty() && heap.front()->cursor.term() == term);
    visit(term, sources);
  }
}

}  // namespace nuthatch::indexer
