#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "shard/lucene/dictionary_writer.h"
#include "shard/lucene/postings_writer.h"

namespace nuthatch::shard {

// Writes a segment's term dictionary and postings: NAME_Lucene103_0.{tim,tip,tmd,doc,pos,psm}.
// Call order: (StartField (AddDocument* FinishTerm)* FinishField)* Finish. Fields come in order of name,
// terms in unsigned byte order, documents ascending. A term or field with no documents is left out.
class TermsWriter {
 public:
  // The segment's max_doc must be set. No field may have offsets or payloads.
  TermsWriter(NewSegment& segment, const FieldInfos& fields);

  // `norms` has a byte for each document of the segment, or is empty when the field omits norms.
  void StartField(const FieldInfo& field, std::span<const uint8_t> norms);

  // `positions` has `freq` ascending entries, and is ignored when the field has no positions.
  void AddDocument(int32_t doc, uint32_t freq, const uint32_t* positions) {
    postings_.AddDocument(doc, freq, positions);
  }

  void FinishTerm(std::string_view term);
  void FinishField();
  void Finish();

 private:
  NewSegment& segment_;
  std::unique_ptr<IndexOutput> blocks_;
  std::unique_ptr<IndexOutput> trie_;
  std::unique_ptr<IndexOutput> docs_;
  std::unique_ptr<IndexOutput> positions_;
  PostingsWriter postings_;
  std::optional<DictionaryWriter> dictionary_;
  uint32_t field_number_ = 0;
  uint32_t field_count_ = 0;
  BufferOutput field_summaries_;
};

}  // namespace nuthatch::shard
