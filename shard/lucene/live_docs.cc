#include "shard/lucene/live_docs.h"

#include <fmt/core.h>

#include <bit>

#include "base/directory.h"
#include "base/file.h"

namespace nuthatch::shard {
namespace {

// The bitset's words, with the generation as the header's suffix.
constexpr FileFormat kLiveDocsFormat{"liv", "Lucene90LiveDocs", 0, true};

}  // namespace

std::string LiveDocs::FileName(const std::string& segment, uint64_t generation) {
  return fmt::format("{}_{}.{}", segment, Base36(generation), kLiveDocsFormat.extension);
}

LiveDocs LiveDocs::Read(const std::string& directory, const SegmentInfo& segment, uint64_t generation) {
  const std::string path = JoinPath(directory, FileName(segment.name, generation));
  const MappedFile file(path);
  DataInput input =
      OpenCodecFile({file.Bytes(), path.c_str()}, kLiveDocsFormat, segment.id, Base36(generation));
  LiveDocs live(segment.max_doc);
  live.deleted_count_ = segment.max_doc;
  for (uint32_t first = 0; first < segment.max_doc; first += 64) {
    live.words_.push_back(input.ReadLong());
    live.deleted_count_ -= std::popcount(live.words_.back());
  }
  return live;
}

void LiveDocs::Write(const std::string& directory, const SegmentInfo& segment, uint64_t generation) const {
  IndexOutput output(JoinPath(directory, FileName(segment.name, generation)), kLiveDocsFormat, segment.id,
                     Base36(generation));
  for (const uint64_t word : words_) output.WriteLong(word);
  output.Finish();
}

void LiveDocs::Delete(DocId doc) {
  if (!IsLive(doc)) return;
  if (words_.empty()) {
    words_.assign(max_doc_ / 64, UINT64_MAX);
    if (max_doc_ % 64 != 0) words_.push_back((uint64_t{1} << (max_doc_ % 64)) - 1);
  }
  words_[doc >> 6] &= ~(uint64_t{1} << (doc & 63));
  ++deleted_count_;
}

}  // namespace nuthatch::shard
