#include "indexer/clucene/library.h"

#include <unicode/unistr.h>

namespace nuthatch::indexer {

std::wstring ToCodeUnits(std::string_view utf8) {
  const auto text = icu::UnicodeString::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())});
  return {text.getBuffer(), text.getBuffer() + text.length()};
}

std::string FromCodeUnits(std::wstring_view units) {
  const std::u16string narrow(units.begin(), units.end());
  std::string utf8;
  icu::UnicodeString(narrow.data(), static_cast<int32_t>(narrow.size())).toUTF8String(utf8);
  return utf8;
}

FieldTermCursor::FieldTermCursor(lucene::index::IndexReader& reader, const std::wstring& field)
    : postings_(reader.termPositions()) {
  // The reader may keep a counted reference to the term.
  auto* start = new lucene::index::Term(field.c_str(), L"");
  terms_.reset(reader.terms(start));
  term_ = terms_->term(false);
  if (term_ != nullptr && term_->field() != field) term_ = nullptr;
  if (term_ != nullptr) field_ = term_->field();
  _CLDECDELETE(start);
}

void FieldTermCursor::Next() {
  term_ = terms_->next() ? terms_->term(false) : nullptr;
  if (term_ != nullptr && term_->field() != field_) term_ = nullptr;
}

}  // namespace nuthatch::indexer
