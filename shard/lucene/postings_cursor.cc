#include "shard/lucene/postings_cursor.h"

namespace nuthatch::shard {

int32_t PostingsCursor::LoadBlock(int32_t target) {
  index_ = size_ = summed_docs_ = 0;
  summed_freqs_ = 0;
  if (!blocks_.Next(target)) return doc_ = kNoMoreDocs;
  DecodeBlock(*field_, term_, blocks_.block(), docs_, freqs_);
  size_ = blocks_.block().size;
  return doc_ = docs_[0];
}

int32_t PostingsCursor::Advance(int32_t target) {
  if (doc_ >= target) return doc_;
  while (size_ == 0 || docs_[size_ - 1] < target) {
    if (LoadBlock(target) == kNoMoreDocs) return doc_;
  }
  while (docs_[index_] < target) ++index_;
  return doc_ = docs_[index_];
}

std::span<const uint32_t> PostingsCursor::Positions() {
  for (; summed_docs_ < index_; ++summed_docs_) summed_freqs_ += freqs_[summed_docs_];
  positions_.clear();
  positions_reader_.Append(blocks_.block().positions, summed_freqs_, Freq(), positions_);
  return positions_;
}

}  // namespace nuthatch::shard
