// A Location is: long offset (-2: no documents, -1: all), long length, short jump table entries, byte rank
// power (-1: no ranks). The set is a run of blocks, each covering 65,536 documents: short block number,
// short member count - 1, then up to 4,095 shorts, or ranks and a bitset, or nothing if it is full. A block
// that holds only document INT32_MAX ends the run. Jump tables and ranks only speed up Java's iterator, so
// we neither write nor use them.

#include "shard/lucene/doc_set.h"

#include <algorithm>

namespace nuthatch::shard {
namespace {

constexpr int64_t kNoDocuments = -2;
constexpr int64_t kAllDocuments = -1;
constexpr uint32_t kDocsPerBlock = 1 << 16;
constexpr uint32_t kWordsPerBlock = kDocsPerBlock / 64;
constexpr uint32_t kMaxListedDocs = 4095;
constexpr DocId kEndMarker = INT32_MAX;
constexpr uint8_t kNoRanks = UINT8_MAX;

void WriteLocation(DataOutput& meta, int64_t offset, uint64_t length) {
  meta.WriteLong(offset);
  meta.WriteLong(length);
  meta.WriteShort(UINT16_MAX);
  meta.WriteByte(kNoRanks);
}

void WriteDocBlock(DataOutput& data, std::span<const DocId> docs) {
  data.WriteShort(docs.front() / kDocsPerBlock);
  data.WriteShort(docs.size() - 1);
  if (docs.size() <= kMaxListedDocs) {
    for (const DocId doc : docs) data.WriteShort(doc % kDocsPerBlock);
  } else if (docs.size() < kDocsPerBlock) {
    uint64_t words[kWordsPerBlock] = {};
    for (const DocId doc : docs) words[doc % kDocsPerBlock / 64] |= uint64_t{1} << (doc % 64);
    data.WriteBytes(words, sizeof words);
  }
}

// Returns false at the end of the run. `words` covers a whole number of blocks.
bool ReadDocBlock(DataInput& input, int rank_power, std::vector<uint64_t>& words) {
  const uint32_t block = input.ReadShort();
  const uint32_t count = input.ReadShort() + 1;
  if (block == kEndMarker / kDocsPerBlock) return false;
  if (block >= words.size() / kWordsPerBlock) input.Fail("a document set exceeds its segment");
  uint64_t* const block_words = &words[block * kWordsPerBlock];
  if (count <= kMaxListedDocs) {
    for (uint32_t i = 0; i < count; ++i) {
      const uint16_t doc = input.ReadShort();
      block_words[doc / 64] |= uint64_t{1} << (doc % 64);
    }
  } else if (count < kDocsPerBlock) {
    if (rank_power != kNoRanks) input.Skip(sizeof(uint16_t) * (kDocsPerBlock >> rank_power));
    std::memcpy(block_words, input.Take(kDocsPerBlock / 8), kDocsPerBlock / 8);
  } else {
    std::fill_n(block_words, kWordsPerBlock, UINT64_MAX);
  }
  return true;
}

}  // namespace

DocSet::Location DocSet::Location::Read(DataInput& meta) {
  Location location{static_cast<int64_t>(meta.ReadLong())};
  meta.ReadLong();
  meta.ReadShort();
  location.rank_power = meta.ReadByte();
  if (location.rank_power > 15 && location.rank_power != kNoRanks)
    meta.Fail("a document set has an impossible rank power");
  return location;
}

void DocSet::Write(DataOutput& meta, DataOutput& data, std::span<const DocId> docs, uint32_t max_doc) {
  if (docs.empty()) return WriteLocation(meta, kNoDocuments, 0);
  if (docs.size() == max_doc) return WriteFull(meta);
  const uint64_t start = data.position();
  while (!docs.empty()) {
    const auto end = std::upper_bound(docs.begin(), docs.end(), docs.front() | (kDocsPerBlock - 1));
    WriteDocBlock(data, {docs.begin(), end});
    docs = {end, docs.end()};
  }
  WriteDocBlock(data, {&kEndMarker, 1});
  WriteLocation(meta, start, data.position() - start);
}

void DocSet::WriteFull(DataOutput& meta) { WriteLocation(meta, kAllDocuments, 0); }

DocSet::DocSet(const DataInput& data, const Location& location, uint32_t max_doc) {
  if (location.offset == kNoDocuments) return;
  if (location.offset == kAllDocuments) {
    size_ = max_doc;
    return;
  }
  words_.resize((max_doc / kDocsPerBlock + 1) * kWordsPerBlock);
  DataInput input = data.At(location.offset);
  while (ReadDocBlock(input, location.rank_power, words_)) {
  }
  words_.resize(max_doc / 64 + 1);
  for (const uint64_t word : words_) {
    ranks_.push_back(size_);
    size_ += std::popcount(word);
  }
}

}  // namespace nuthatch::shard
