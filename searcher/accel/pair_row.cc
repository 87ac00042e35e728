#include "searcher/accel/pair_row.h"

namespace nuthatch::searcher {
namespace {

// A look-up reads through one bucket, so it touches two or three cache lines.
constexpr uint32_t kPairBucketBytes = 128;

}  // namespace

PairList FindPair(shard::DataInput row, uint32_t key) {
  const uint64_t count = row.ReadInt();
  const uint8_t* keys = row.Take(2 * count);
  const uint8_t* ends = row.Take(4 * count);
  const auto key_of = [&](uint64_t bucket) { return shard::LoadLittleEndian<uint16_t>(keys + 2 * bucket); };
  const auto end_of = [&](uint64_t bucket) {
    return row.position() + shard::LoadLittleEndian<uint32_t>(ends + 4 * bucket);
  };
  if (count == 0) return {};
  uint64_t bucket = 0;
  for (uint64_t left = count; left > 1; left -= left / 2) {
    if (key_of(bucket + left / 2) <= key) bucket += left / 2;
  }

  shard::DataInput input = bucket == 0 ? row : row.At(end_of(bucket - 1));
  for (uint32_t current = key_of(bucket); input.position() < end_of(bucket);) {
    current += input.ReadVInt();
    const uint64_t code = input.ReadVLong();
    if (current == key)
      return (code & 1) != 0 ? PairList{true, input} : PairList{false, input.Next(code >> 1)};
    input.Skip(code >> 1);
  }
  return {};
}

Postings ReadPairList(shard::DataInput input, uint32_t max_doc) {
  Postings postings;
  postings.docs.reserve(input.remaining());
  postings.freqs.reserve(input.remaining());
  for (uint32_t doc = 0; input.remaining() != 0;) {
    const uint32_t code = input.ReadVInt();
    doc += code >> 1;
    if (doc >= max_doc) input.Fail("a document number is out of range");
    postings.docs.push_back(static_cast<int32_t>(doc));
    postings.freqs.push_back((code & 1) != 0 ? 1 : input.ReadVInt());
  }
  return postings;
}

void PairRowWriter::Add(uint32_t key, const Postings& postings) {
  list_.Clear();
  const bool is_table = postings.docs.size() >= min_table_docs_;
  if (is_table) {
    WriteRangeTable(postings, grading_, max_doc_, list_);
  } else {
    for (size_t i = 0; i < postings.docs.size(); ++i) {
      const uint32_t gap = postings.docs[i] - (i == 0 ? 0 : postings.docs[i - 1]);
      list_.WriteVInt(gap << 1 | (postings.freqs[i] == 1 ? 1 : 0));
      if (postings.freqs[i] != 1) list_.WriteVInt(postings.freqs[i]);
    }
  }

  if (bucket_keys_.empty() || buckets_.position() - bucket_starts_.back() >= kPairBucketBytes) {
    bucket_keys_.push_back(previous_key_ = key);
    bucket_starts_.push_back(buckets_.position());
  }
  buckets_.WriteVInt(key - previous_key_);
  buckets_.WriteVLong(list_.position() << 1 | (is_table ? 1 : 0));
  buckets_.WriteBytes(list_.bytes());
  previous_key_ = key;
}

void PairRowWriter::Finish(shard::DataOutput& output) {
  output.WriteInt(bucket_keys_.size());
  for (const uint16_t key : bucket_keys_) output.WriteShort(key);
  bucket_starts_.push_back(buckets_.position());
  for (size_t i = 1; i < bucket_starts_.size(); ++i) output.WriteInt(bucket_starts_[i]);
  output.WriteBytes(buckets_.bytes());
  bucket_keys_.clear();
  bucket_starts_.clear();
  buckets_.Clear();
}

}  // namespace nuthatch::searcher
