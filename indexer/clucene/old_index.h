#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/document.h"
#include "indexer/seal/sealed_field.h"

namespace nuthatch::indexer {

// A Lucene index of a format up to 2.3, as CLucene reads it. Documents are numbered from 0 as if the deleted
// ones were not there. Failures throw an Error that names the directory. Not thread-safe.
class OldIndex {
 public:
  explicit OldIndex(const std::string& directory);
  ~OldIndex();

  uint32_t size() const { return old_docs_.size(); }
  std::vector<std::string> IndexedFields() const;

  // The document's stored values, as Use::kStoredText or Use::kStoredBytes.
  std::vector<Value> StoredValues(shard::DocId doc) const;

  // Visits the field's terms in the order of their UTF-8 bytes, each with its postings: for each document
  // its number, the count of its positions, and those.
  void ForEachTerm(const std::string& field,
                   const std::function<void(std::string_view, const std::vector<uint32_t>&)>& visit) const;

  // The field's terms and positions under a new name, with norms from its lengths. It reads from this object.
  SealedField Seal(const std::string& field, std::string new_name) const;

 private:
  struct Reader;

  std::string action_;
  std::unique_ptr<Reader> reader_;
  std::vector<int32_t> old_docs_;
  std::vector<uint32_t> new_docs_;
};

// Visits each document in the postings that OldIndex::ForEachTerm gives.
template <typename Visit>
void ForEachPosting(const std::vector<uint32_t>& postings, const Visit& visit) {
  for (size_t i = 0; i < postings.size(); i += 2 + postings[i + 1]) {
    visit(postings[i], std::span(postings).subspan(i + 2, postings[i + 1]));
  }
}

}  // namespace nuthatch::indexer
