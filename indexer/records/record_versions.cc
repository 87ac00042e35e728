#include "indexer/records/record_versions.h"

#include <algorithm>

#include "indexer/document.h"
#include "shard/lucene/postings_cursor.h"
#include "shard/lucene/terms_reader.h"

namespace nuthatch::indexer {

using shard::DocState;

std::optional<DocAddress> RecordVersions::FindUnchanged(std::string_view id, int64_t fingerprint) const {
  for (size_t i = 0; i < settled_; ++i) {
    const shard::FieldTerms* ids = segments_[i].Reader().terms().Field(shard::kIdField);
    const std::optional<shard::TermInfo> term = ids == nullptr ? std::nullopt : ids->Find(id);
    if (!term) continue;
    const shard::NumericColumn* fingerprints = segments_[i].Reader().Numbers(kFingerprintField);
    shard::PostingsCursor postings(*ids, *term);
    for (int32_t doc = postings.Next(); doc != shard::kNoMoreDocs; doc = postings.Next()) {
      if (segments_[i].now.states.at(doc) != DocState::kLive) continue;
      if (fingerprints == nullptr || fingerprints->Get(doc) != fingerprint) return std::nullopt;
      return DocAddress{i, static_cast<shard::DocId>(doc)};
    }
  }
  return std::nullopt;
}

void RecordVersions::Repeat(DocAddress document, LinePlace place) {
  claims_.resize(segments_.size());
  std::vector<Claim>& claims = claims_[document.segment];
  claims.resize(segments_[document.segment].size());
  claims[document.doc].place = std::max(claims[document.doc].place, place);
}

void RecordVersions::Add(DraftSegment segment, std::vector<Claim> claims) {
  claims_.resize(segments_.size());
  claims_.push_back(std::move(claims));
  segments_.push_back(std::move(segment));
}

RecordVersions::Claim RecordVersions::ClaimOn(DocAddress document) const {
  const std::vector<Claim>& claims = claims_[document.segment];
  return claims.empty() ? Claim() : claims[document.doc];
}

uint64_t RecordVersions::Settle() {
  if (unsettled_segments() == 0) return 0;
  uint64_t removed = 0;
  ForEachId(segments_, [&](std::string_view, std::span<const DocAddress> documents) {
    const DocAddress* latest = &*std::max_element(documents.begin(), documents.end(), [&](auto a, auto b) {
      return ClaimOn(a).place < ClaimOn(b).place;
    });
    const bool deleted = ClaimOn(*latest).deleted;
    if (deleted && !ClaimOn(documents.front()).deleted) ++removed;
    for (const DocAddress& document : documents) {
      if (deleted || &document != latest)
        segments_[document.segment].now.states[document.doc] = DocState::kDead;
    }
  });
  return removed;
}

}  // namespace nuthatch::indexer
