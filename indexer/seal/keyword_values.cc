#include "indexer/seal/keyword_values.h"

#include <algorithm>

#include "shard/lucene/terms_writer.h"

namespace nuthatch::indexer {

void KeywordValues::Add(shard::DocId doc, std::string_view value) {
  entries_.push_back({bytes_.size(), static_cast<uint32_t>(value.size()), doc});
  bytes_ += value;
}

void KeywordValues::WriteTerms(shard::TermsWriter& terms) {
  std::stable_sort(entries_.begin(), entries_.end(),
                   [this](const Entry& a, const Entry& b) { return ValueOf(a) < ValueOf(b); });
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const std::string_view term = ValueOf(*entry);
    for (const auto first = entry; entry != entries_.end() && ValueOf(*entry) == term; ++entry) {
      if (entry != first && entry->doc == entry[-1].doc) continue;
      terms.AddDocument(entry->doc, 1, nullptr);
      ordinals_.push_back({entry->doc, std::ssize(dictionary_)});
    }
    terms.FinishTerm(term);
    dictionary_.push_back(term);
  }
}

void KeywordValues::WriteColumn(const shard::FieldInfo& field, shard::DocValuesWriter& columns) {
  std::sort(ordinals_.begin(), ordinals_.end());
  columns.AddKeywords(field, ordinals_, dictionary_);
}

}  // namespace nuthatch::indexer
