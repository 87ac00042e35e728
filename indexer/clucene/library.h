#pragma once

// CLucene's headers, and its resources and errors in our terms. Only this folder includes it.

// clang-format off
#include <CLucene/StdHeader.h>
#include <CLucene/debug/error.h>
#include <CLucene/analysis/AnalysisHeader.h>
#include <CLucene/document/Document.h>
#include <CLucene/index/IndexReader.h>
#include <CLucene/index/IndexWriter.h>
#include <CLucene/index/Term.h>
#include <CLucene/index/Terms.h>
// clang-format on

#include <cerrno>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "base/error.h"

namespace nuthatch::indexer {

// How CLucene treats a field.
using CluceneField = lucene::document::Field;
inline constexpr int kTokensOnly = int{CluceneField::STORE_NO} | int{CluceneField::INDEX_TOKENIZED};
inline constexpr int kStoredOnly = int{CluceneField::STORE_YES} | int{CluceneField::INDEX_NO};
inline constexpr int kStoredTerm = int{CluceneField::STORE_YES} | int{CluceneField::INDEX_UNTOKENIZED};

struct CloseAndDelete {
  template <typename T>
  void operator()(T* resource) const {
    resource->close();
    delete resource;
  }
};

// A reader or a cursor of CLucene's.
template <typename T>
using Open = std::unique_ptr<T, CloseAndDelete>;

// Runs `work`, and turns CLucene's exceptions, which are not std::exceptions, into "cannot ACTION: cause".
template <typename Work>
auto WithClucene(std::string_view action, const Work& work) {
  try {
    errno = 0;
    return work();
  } catch (CLuceneError& error) {
    // Of a failed write, CLucene says only that it failed.
    const bool has_cause = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
    const std::string cause = has_cause ? std::generic_category().message(errno) : error.what();
    throw Error("cannot " + std::string(action) + ": " + cause);
  }
}

// CLucene's characters have 32 bits, but its files keep 16, so it is handed one UTF-16 code unit in each.
std::wstring ToCodeUnits(std::string_view utf8);
// An unpaired surrogate becomes U+FFFD.
std::string FromCodeUnits(std::wstring_view units);

// A cursor that stands at a field's first term, if it has any.
class FieldTermCursor {
 public:
  FieldTermCursor(lucene::index::IndexReader& reader, const std::wstring& field);

  bool Valid() const { return term_ != nullptr; }
  void Next();

  std::wstring_view text() const { return {term_->text(), term_->textLength()}; }

  // Stands before the term's first document that is not deleted.
  lucene::index::TermPositions& Postings() {
    postings_->seek(terms_.get());
    return *postings_;
  }

 private:
  Open<lucene::index::TermEnum> terms_;
  Open<lucene::index::TermPositions> postings_;
  const lucene::index::Term* term_ = nullptr;
  const wchar_t* field_ = nullptr;  // Interned, so compared by address.
};

}  // namespace nuthatch::indexer
