#include "indexer/clucene/field_tokens.h"

#include <xxhash.h>

#include <algorithm>
#include <random>
#include <utility>

#include "shard/analysis/text_marks.h"
#include "shard/fields.h"

namespace nuthatch::indexer {

namespace {

// CLucene hashes a term as Java does a string, so a page can hold any number of words that collide, which
// takes quadratic time. A term that is long enough for that gets two more characters: one that sorts before
// all those of words, which keeps the order, and one that no page can foresee.
constexpr size_t kLongestUnsaltedTerm = 6;
constexpr size_t kSaltSize = 2;

void WriteSalt(std::string_view term, wchar_t* out) {
  static const uint64_t seed = std::random_device()();
  out[0] = 1;
  out[1] = static_cast<wchar_t>(1 + (XXH3_64bits_withSeed(term.data(), term.size(), seed) & 0x7FFF));
}

}  // namespace

void TermOfBytes(std::wstring_view spelling, std::string& term) {
  if (spelling.size() > kLongestUnsaltedTerm) spelling.remove_suffix(kSaltSize);
  term.resize(spelling.size());
  std::copy(spelling.begin(), spelling.end(), term.begin());
}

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

  wchar_t* units = out->resizeTermBuffer(shard::kMaxTermBytes + kSaltSize + 1);
  const auto* bytes = reinterpret_cast<const uint8_t*>(token.term.data());
  size_t size = token.term.size();
  if (spelling_ == Spelling::kBytes) {
    std::copy_n(bytes, size, units);
    if (size > kLongestUnsaltedTerm) {
      WriteSalt(token.term, units + size);
      size += kSaltSize;
    }
  } else {
    size = ToCodeUnits(token.term).copy(units, shard::kMaxTermBytes);
  }
  units[size] = 0;
  out->setTermLength(size);
  return out;
}

}  // namespace nuthatch::indexer
