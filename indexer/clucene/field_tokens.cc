#include "indexer/clucene/field_tokens.h"

#include <algorithm>
#include <utility>

#include "shard/analysis/text_marks.h"
#include "shard/fields.h"

namespace nuthatch::indexer {

void FieldTokens::reset() {
  tokenizer_ = shard::Tokenizer(values_.front());
  next_value_ = 1;
  gap_ = length_ = 0;
  marks_.clear();
}

lucene::analysis::Token* FieldTokens::next(lucene::analysis::Token* out) {
  shard::Token token;
  while (!tokenizer_.Next(token)) {
    if (next_value_ == values_.size()) return nullptr;
    tokenizer_ = shard::Tokenizer(values_[next_value_++]);
    gap_ = length_ == 0 ? 0 : shard::kValueGap;
  }
  shard::AddTextMark(token, marks_);
  const uint32_t step = token.kind == shard::TokenKind::kPair ? 0 : 1;
  length_ += step;
  out->setPositionIncrement(step + std::exchange(gap_, 0));

  wchar_t* units = out->resizeTermBuffer(shard::kMaxTermBytes + 1);
  const auto* bytes = reinterpret_cast<const uint8_t*>(token.term.data());
  size_t size = token.term.size();
  if (spelling_ == Spelling::kBytes) {
    std::copy_n(bytes, size, units);
  } else {
    size = ToCodeUnits(token.term).copy(units, shard::kMaxTermBytes);
  }
  units[size] = 0;
  out->setTermLength(size);
  return out;
}

}  // namespace nuthatch::indexer
