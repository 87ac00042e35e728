#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/segment_files.h"

namespace nuthatch::shard {

// The file suffixes under which we write postings and doc values.
inline constexpr std::string_view kPostingsSuffix = "Lucene103_0";
inline constexpr std::string_view kDocValuesSuffix = "Lucene90_0";

inline constexpr uint32_t kEndOfFields = UINT32_MAX;

// Each level includes the ones before it. The numbers are those in the file.
enum class IndexOptions : uint8_t { kNone, kDocs, kFreqs, kPositions, kOffsets };
enum class DocValuesType : uint8_t { kNone, kNumeric, kBinary, kSorted, kSortedSet, kSortedNumeric };

struct FieldInfo {
  std::string name;
  uint32_t number = 0;
  IndexOptions index_options = IndexOptions::kNone;
  DocValuesType doc_values = DocValuesType::kNone;
  bool omit_norms = false;
  // Only Java Lucene sets these two.
  bool has_payloads = false;
  bool has_skip_index = false;

  bool indexed() const { return index_options != IndexOptions::kNone; }
  bool has_freqs() const { return index_options >= IndexOptions::kFreqs; }
  bool has_positions() const { return index_options >= IndexOptions::kPositions; }
  bool has_offsets() const { return index_options >= IndexOptions::kOffsets; }
  bool has_numbers() const {
    return doc_values == DocValuesType::kNumeric || doc_values == DocValuesType::kSortedNumeric;
  }
  bool has_keywords() const {
    return doc_values == DocValuesType::kSorted || doc_values == DocValuesType::kSortedSet;
  }
  bool has_norms() const { return indexed() && !omit_norms; }
};

// The fields of one segment, in order of number. Numbers may have gaps and differ between segments.
class FieldInfos {
 public:
  FieldInfos() = default;
  explicit FieldInfos(std::vector<FieldInfo> fields);

  // Refuses, by name, a field whose postings or doc values are in any format but Lucene 10.3's default, so
  // all of them are found under kPostingsSuffix and kDocValuesSuffix. A segment with no terms at all may
  // lack the postings files.
  static FieldInfos Read(const SegmentFiles& files);
  void Write(NewSegment& segment) const;

  // Null if there is no such field.
  const FieldInfo* Find(std::string_view name) const;
  const FieldInfo* Find(uint32_t number) const;

  // Reads an int field number from a list of them; null at kEndOfFields.
  const FieldInfo* ReadReference(DataInput& input) const;

  size_t size() const { return fields_.size(); }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::vector<FieldInfo> fields_;
};

}  // namespace nuthatch::shard
