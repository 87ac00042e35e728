#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/clucene/library.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::indexer {

// Hands CLucene our analysis of one document's values of one field. Reusable.
class FieldTokens final : public lucene::analysis::TokenStream {
 public:
  enum class Spelling {
    // Each byte of UTF-8 as a character. CLucene then sorts terms as Lucene 10 does, and cuts none of them.
    // TermOfBytes reads such a spelling.
    kBytes,
    kUtf16,
  };

  explicit FieldTokens(Spelling spelling) : spelling_(spelling) {}

  // A value must last until CLucene has taken the document.
  void AddValue(std::string_view value) { values_.push_back(value); }
  bool HasValues() const { return !values_.empty(); }

  // These describe the values that CLucene last read. Marks are right only for a single value.
  uint32_t length() const { return length_; }
  std::string_view marks() const { return marks_; }

  void reset() override;
  lucene::analysis::Token* next(lucene::analysis::Token* out) override;
  void close() override { values_.clear(); }

 private:
  Spelling spelling_;
  std::vector<std::string_view> values_;
  size_t next_value_ = 0;
  shard::Tokenizer tokenizer_{{}};
  uint32_t gap_ = 0;  // Before the next token.
  uint32_t length_ = 0;
  std::string marks_;
};

void TermOfBytes(std::wstring_view spelling, std::string& term);

// For an IndexWriter whose fields all bring their own tokens.
class NoAnalyzer final : public lucene::analysis::Analyzer {
 public:
  lucene::analysis::TokenStream* tokenStream(const wchar_t*, lucene::util::Reader*) override {
    return nullptr;
  }
};

}  // namespace nuthatch::indexer
