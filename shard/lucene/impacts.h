#pragma once

// A block's impacts are the (frequency, norm) pairs that no other document of the block beats on both
// counts, so one of them has the block's best score whatever the statistics. They ascend in both.
//
//   each pair: vint ((frequency gap - 1) << 1 | has norm gap), then if it has one, zlong (norm gap - 1)
//
// Norms count as signed bytes in the gaps.

#include <algorithm>
#include <array>
#include <cstdint>

#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::shard {

// The norm that Lucene assumes in a field that omits norms.
inline constexpr uint8_t kOmittedNorm = 1;

// Calls visit(freq, norm) for each pair in the rest of `input`.
template <typename Visit>
void ForEachImpact(DataInput input, Visit visit) {
  uint32_t freq = 0;
  uint64_t norm = 0;
  while (input.remaining() != 0) {
    const uint32_t code = input.ReadVInt();
    freq += 1 + (code >> 1);
    norm += 1 + static_cast<uint64_t>((code & 1) != 0 ? input.ReadZLong() : 0);
    visit(freq, static_cast<uint8_t>(norm));
  }
}

class ImpactAccumulator {
 public:
  void Add(uint32_t freq, uint8_t norm) {
    max_freqs_[norm] = std::max(max_freqs_[norm], freq);
    norm_end_ = std::max(norm_end_, norm + 1);
  }

  // Writes the impacts, passes them on to `wider` if there is one, and starts anew. Returns their number.
  uint32_t Drain(DataOutput& output, ImpactAccumulator* wider);

  void Clear();

 private:
  std::array<uint32_t, 256> max_freqs_{};
  int norm_end_ = 0;
};

}  // namespace nuthatch::shard
