#include "shard/lucene/impacts.h"

namespace nuthatch::shard {

uint32_t ImpactAccumulator::Drain(DataOutput& output, ImpactAccumulator* wider) {
  uint32_t count = 0;
  uint32_t last_freq = 0;
  int last_norm = 0;
  for (int norm = 0; norm < norm_end_; ++norm) {
    const uint32_t freq = max_freqs_[norm];
    if (freq <= last_freq) continue;
    const int signed_norm = norm < 128 ? norm : norm - 256;
    const int norm_gap = signed_norm - last_norm - 1;
    output.WriteVInt((freq - last_freq - 1) << 1 | (norm_gap != 0 ? 1 : 0));
    if (norm_gap != 0) output.WriteZLong(norm_gap);
    if (wider != nullptr) wider->Add(freq, norm);
    last_freq = freq;
    last_norm = signed_norm;
    ++count;
  }
  Clear();
  return count;
}

void ImpactAccumulator::Clear() {
  std::fill_n(max_freqs_.begin(), norm_end_, 0);
  norm_end_ = 0;
}

}  // namespace nuthatch::shard
