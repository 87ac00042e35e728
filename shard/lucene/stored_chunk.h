#pragma once

// The .fdt file is a run of chunks, each with the stored values of some documents:
//
//   vint first document, vint (document count << 2 | dirty << 1 | sliced),
//   each document's number of values, each document's size, the documents' bytes compressed
//
// The bytes of a sliced chunk are compressed in independent slices of the segment's slice size; any other
// chunk is one slice. A slice is: vint dictionary size, vint block size, and the compressed dictionary and
// blocks, whose sizes LZ4 lists first and deflate puts before each. Blocks refer back to the dictionary.

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "shard/lucene/block_compression.h"
#include "shard/lucene/segment_files.h"

namespace nuthatch::shard {

// .fdm: vint slice size, int max_doc, int shift, int chunks + 1, then the chunks' first documents and their
// offsets, each as a long offset in the .fdx file and monotonic numbers, then long end of the .fdx data, long
// end of the .fdt data, vlong chunks, vlong dirty chunks, vlong dirty documents.
inline constexpr FileFormat kStoredMetaFormat{"fdm", "Lucene90FieldsIndexMeta", 1, true};
inline constexpr FileFormat kStoredIndexFormat{"fdx", "Lucene90FieldsIndexIdx"};
inline constexpr FileFormat kStoredLz4Format{"fdt", "Lucene90StoredFieldsFastData", 1};
inline constexpr FileFormat kStoredDeflateFormat{"fdt", "Lucene90StoredFieldsHighData", 1};
inline constexpr std::string_view kStoredModeAttribute = "Lucene90StoredFieldsFormat.mode";

// A stored value starts with a vlong: field number << kStoredTypeBits | StoredType.
inline constexpr int kStoredTypeBits = 3;

// One chunk, unpacked a block at a time as its bytes are asked for. Not thread-safe.
class StoredChunk {
 public:
  // `input` stands at the chunk and ends with it.
  StoredChunk(DataInput input, Compression compression, uint32_t slice_size);

  DocId first_doc() const { return first_doc_; }
  uint32_t doc_count() const { return value_counts_.size(); }
  bool Holds(DocId doc) const { return doc - first_doc_ < doc_count(); }

  // Precondition for all three: Holds(doc).
  uint32_t ValueCount(DocId doc) const { return value_counts_[doc - first_doc_]; }
  uint32_t Begin(DocId doc) const { return starts_[doc - first_doc_]; }
  uint32_t End(DocId doc) const { return starts_[doc - first_doc_ + 1]; }

  // Copies unpacked bytes. Precondition: they lie within the chunk.
  void Copy(uint32_t offset, uint32_t length, char* into);

  // All that follows the first document's number, as it is in the file.
  std::string_view packed() const { return packed_; }

  bool HasLayout(Compression compression, uint32_t slice_size) const {
    return compression == compression_ && slice_size == segment_slice_size_;
  }

  const char* file_name() const { return slices_.front().file_name(); }
  [[noreturn]] void Fail(std::string_view cause) const { slices_.front().Fail(cause); }

 private:
  struct Slice {
    uint32_t size = 0;
    uint32_t dictionary_size = 0;
    uint32_t block_size = 0;
    std::vector<DataInput> parts;  // The dictionary, then the blocks.
  };

  void LoadSlice(uint32_t number);
  void ParseSlice(uint32_t number);
  // Unpacks the block at least as far as the slice's byte `wanted_end`, or to its own end.
  void LoadBlock(uint32_t block, uint32_t wanted_end);

  Compression compression_;
  uint32_t segment_slice_size_;
  uint32_t slice_size_;
  DocId first_doc_;
  std::string_view packed_;
  std::vector<uint32_t> value_counts_;
  std::vector<uint32_t> starts_;
  std::vector<DataInput> slices_;  // Where each slice found so far starts.

  Slice slice_;
  uint32_t slice_number_ = UINT32_MAX;
  uint32_t block_number_ = UINT32_MAX;
  uint32_t unpacked_end_ = 0;         // Within the slice.
  std::unique_ptr<char[]> unpacked_;  // The slice's dictionary, then one block.
};

}  // namespace nuthatch::shard
