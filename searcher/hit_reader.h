#pragma once

#include <cstdint>
#include <vector>

#include "searcher/request.h"
#include "searcher/snippets/best_passage.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {

// Reads the stored fields of one query's hits, and makes their snippets.
class HitReader {
 public:
  // With no plan there are no snippets and no highlights.
  explicit HitReader(const Plan* weighed_plan);

  [[nodiscard]] Hit Read(const shard::SegmentReader& segment, int32_t doc);

 private:
  bool makes_snippets_;
  std::vector<SoughtText> in_title_;
  std::vector<SoughtText> in_content_;
  TermLookUps look_ups_;
};

}  // namespace nuthatch::searcher
