#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "shard/lucene/terms_reader.h"

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::indexer {

// A term's place in one of several segments.
struct TermSource {
  size_t segment;
  const shard::FieldTerms* field;
  const shard::TermInfo* info;
};

// Visits each term that a field has in any of the segments, in order, with its sources in their order.
void ForEachMergedTerm(std::span<const shard::SegmentReader* const> segments, std::string_view field,
                       const std::function<void(std::string_view, std::span<const TermSource>)>& visit);

}  // namespace nuthatch::indexer
