#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::shard {

struct FieldInfo;

// Writes a segment's term dictionary and postings: NAME_Lucene103_0.{tim,tip,tmd,doc,pos,psm}.
// Call order: (StartField (AddDocument* FinishTerm)* FinishField)* Finish. Fields come in order of name,
// terms in unsigned byte order, documents ascending. A term or field with no documents is left out.
class TermsWriter {
 public:
  // Constructor: directory, segment name, segment id, document count and field infos.

  // `norms` has a byte for each document of the segment, or is empty when the field omits norms.
  void StartField(const FieldInfo& field, std::span<const uint8_t> norms);

  // `positions` has `freq` ascending entries, and is ignored when the field has no positions.
  void AddDocument(int32_t doc, uint32_t freq, const uint32_t* positions);

  void FinishTerm(std::string_view term);
  void FinishField();

  // Returns the names of the files written.
  std::vector<std::string> Finish();
};

}  // namespace nuthatch::shard
