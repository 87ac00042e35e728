#pragma once

#include <cstdint>

#include "searcher/engine/statistics.h"
#include "searcher/expansion/expander.h"
#include "shard/fields.h"

namespace nuthatch::searcher {

// The positive link scores of live documents, summed as the integers that their bits spell. That is close
// to summing their logarithms, and it is exact in any order.
struct LinkStatistics {
  static LinkStatistics Of(const shard::SegmentReader& segment);

  void Add(const LinkStatistics& other);

  // About the geometric mean. Precondition: count > 0.
  [[nodiscard]] float Typical() const;

  uint64_t sum_of_bits = 0;
  uint64_t count = 0;
};

// All that one query's scores depend on beyond the page itself. The surveys of disjoint sets of shards add
// up to the survey of them all.
struct Survey {
  Expansions expansions;
  Statistics statistics;
  LinkStatistics links;
  int64_t now_millis = 0;

  void Add(const Survey& other);
};

// Makes each word as rare in every text field as it is in the field where it is commonest. Otherwise "how",
// being rare in titles, would count for much there.
Statistics BlendTextFields(Statistics statistics, const shard::Schema& schema);

}  // namespace nuthatch::searcher
