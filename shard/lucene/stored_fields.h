#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "shard/lucene/field_infos.h"
#include "shard/lucene/packed_ints.h"

namespace nuthatch::shard {

class StoredChunk;

// The numbers are those in the file.
enum class StoredType : uint8_t { kString, kBytes, kInt, kFloat, kLong, kDouble };

// Where one stored value lies in its document.
struct StoredValue {
  const FieldInfo* field;
  StoredType type;
  uint32_t offset;
  uint32_t size;
};

// One document's stored values. Only the parts that are read get unpacked, so a few lines from the middle
// of a huge value cost about as much as a short value. Not thread-safe; must not outlive its reader.
class StoredDocument {
 public:
  // Precondition: `chunk` holds `doc`.
  StoredDocument(std::shared_ptr<StoredChunk> chunk, DocId doc, const FieldInfos& fields);

  // In the order stored. A field may have several.
  std::span<const StoredValue> values() const { return values_; }

  // The field's first value; null if it has none.
  const StoredValue* Find(std::string_view field) const;

  // A whole value. Numbers, which only Java Lucene stores as such, come as decimal text.
  std::string Read(const StoredValue& value);

  // Up to `length` bytes of a string, from byte `from`. The cuts may split a UTF-8 sequence.
  std::string Read(const StoredValue& value, size_t from, size_t length);

 private:
  std::shared_ptr<StoredChunk> chunk_;
  std::vector<StoredValue> values_;
};

// Thread-safe. `files` and `fields` must outlive it.
class StoredFieldsReader {
 public:
  StoredFieldsReader(const SegmentFiles& files, const FieldInfos& fields);

  // Precondition for both: doc < max_doc. Documents that are read in order can share their chunk.
  StoredDocument Document(DocId doc) const { return {ChunkOf(doc), doc, fields_}; }
  std::shared_ptr<StoredChunk> ChunkOf(DocId doc) const;

 private:
  const FieldInfos& fields_;
  DataInput data_;
  bool deflated_ = false;
  uint32_t slice_size_ = 0;
  MonotonicInts first_docs_;
  MonotonicInts chunk_offsets_;
};

}  // namespace nuthatch::shard
