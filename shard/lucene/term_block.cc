#include "shard/lucene/term_block.h"

#include "shard/lucene/block_compression.h"
#include "shard/lucene/terms_reader.h"

namespace nuthatch::shard {
namespace {

enum SuffixCompression : uint8_t { kPlainSuffixes, kSixBitSuffixes, kLz4Suffixes };

// Far above what Lucene writes; keeps a damaged length from claiming much memory.
constexpr uint64_t kMaxUnpackedBlockBytes = 16 << 20;

// Digits, lower-case letters and a little punctuation take six bits. The last quarter of the text is spread
// over the top two bits of the other three; a list of exceptions follows.
void ReadSixBitText(DataInput& input, std::string& text) {
  const size_t quarter = text.size() / 4;
  const size_t stored = text.size() - quarter;
  const uint8_t* packed = input.Take(stored);
  const auto to_char = [](int code) {
    return static_cast<char>((code & 0x1F) + ((code & 0x20) != 0 ? 0x5F : 0x1F));
  };
  for (size_t i = 0; i < stored; ++i) text[i] = to_char(packed[i]);
  for (size_t i = 0; i < quarter; ++i) {
    text[stored + i] =
        to_char(packed[i] >> 6 << 4 | packed[quarter + i] >> 6 << 2 | packed[2 * quarter + i] >> 6);
  }
  size_t index = 0;
  for (uint32_t exceptions = input.ReadVInt(); exceptions > 0; --exceptions) {
    index += input.ReadByte();
    if (index >= text.size()) input.Fail("an exception lies outside its term block");
    text[index] = static_cast<char>(input.ReadByte());
  }
}

// The size of an LZ4 block that unpacks to `size` bytes. Term blocks do not record it.
uint64_t MeasureLz4Block(DataInput input, uint64_t size) {
  const uint64_t start = input.position();
  const auto read_length = [&](uint64_t length) {
    for (uint8_t more = length == 15 ? 255 : 0; more == 255; length += more) more = input.ReadByte();
    return length;
  };
  for (uint64_t unpacked = 0; unpacked < size;) {
    const uint8_t token = input.ReadByte();
    const uint64_t literals = read_length(token >> 4);
    input.Skip(literals);
    unpacked += literals;
    if (unpacked >= size) break;
    input.ReadShort();
    unpacked += read_length(token & 15) + 4;
  }
  return input.position() - start;
}

}  // namespace

void TermBlock::Load(const FieldTerms& field, uint64_t offset) {
  field_ = &field;
  offset_ = offset;
  DataInput input = field.files().blocks.At(offset);
  const uint32_t entries_code = input.ReadVInt();
  entries_left_ = entries_code >> 1;
  is_last_ = (entries_code & 1) != 0;
  ReadSuffixes(input);

  const uint32_t lengths_code = input.ReadVInt();
  if ((lengths_code & 1) != 0) {
    if (lengths_code >> 1 > kMaxUnpackedBlockBytes) input.Fail("a term block is too large");
    unpacked_lengths_.assign(lengths_code >> 1, static_cast<char>(input.ReadByte()));
    lengths_ = DataInput(unpacked_lengths_, input.file_name());
  } else {
    lengths_ = input.Next(lengths_code >> 1);
  }
  statistics_ = input.Next(input.ReadVInt());
  offsets_ = input.Next(input.ReadVInt());
  end_offset_ = input.position();
  terms_behind_ = singles_left_ = 0;
  info_ = {};
}

void TermBlock::ReadSuffixes(DataInput& input) {
  const uint64_t code = input.ReadVLong();
  const uint64_t size = code >> 3;
  only_terms_ = (code & 4) != 0;
  if ((code & 3) == kPlainSuffixes) {
    suffixes_ = input.Next(size);
    return;
  }
  if (size > kMaxUnpackedBlockBytes) input.Fail("a term block is too large");
  unpacked_suffixes_.resize(size);
  if ((code & 3) == kSixBitSuffixes) {
    ReadSixBitText(input, unpacked_suffixes_);
  } else if ((code & 3) == kLz4Suffixes) {
    unpacked_suffixes_.resize(size + kDecompressionSlack);
    DecompressBlock(Compression::kLz4, input.Next(MeasureLz4Block(input, size)), {},
                    unpacked_suffixes_.data(), size);
  } else {
    input.Fail("a term block has an unknown compression");
  }
  suffixes_ = DataInput(unpacked_suffixes_, input.file_name());
}

bool TermBlock::LoadSibling() {
  if (is_last_) return false;
  Load(*field_, end_offset_);
  return true;
}

void TermBlock::ReadChildOffset() {
  const uint64_t distance = lengths_.ReadVLong();
  if (suffix_.empty() || distance == 0 || distance > offset_) lengths_.Fail("a term block has a bad child");
  child_offset_ = offset_ - distance;
}

const TermInfo& TermBlock::Info() {
  for (; terms_behind_ > 0; --terms_behind_) {
    ReadStatistics();
    ReadOffsets();
  }
  const uint32_t max_doc = field_->files().max_doc;
  if (info_.doc_freq <= 0 || static_cast<uint32_t>(info_.doc_freq) > max_doc ||
      info_.total_term_freq < info_.doc_freq ||
      (info_.doc_freq == 1 && static_cast<uint32_t>(info_.only_doc) >= max_doc)) {
    statistics_.Fail("a term's statistics do not fit its segment");
  }
  return info_;
}

void TermBlock::ReadStatistics() {
  if (singles_left_ == 0) {
    const uint32_t code = statistics_.ReadVInt();
    if ((code & 1) == 0) {
      info_.doc_freq = static_cast<int32_t>(code >> 1);
      info_.total_term_freq =
          static_cast<int64_t>((code >> 1) + (field_->has_freqs() ? statistics_.ReadVLong() : 0));
      return;
    }
    singles_left_ = (code >> 1) + 1;
  }
  --singles_left_;
  info_.total_term_freq = info_.doc_freq = 1;
}

void TermBlock::ReadOffsets() {
  const uint64_t code = offsets_.ReadVLong();
  if ((code & 1) != 0) {
    info_.only_doc = static_cast<int32_t>(info_.only_doc + ZigZagDecode(code >> 1));
  } else {
    info_.docs_offset += code >> 1;
    if (info_.doc_freq == 1) info_.only_doc = static_cast<int32_t>(offsets_.ReadVInt());
  }
  if (!field_->has_positions()) return;
  info_.positions_offset += offsets_.ReadVLong();
  if (field_->info().has_offsets() || field_->info().has_payloads) offsets_.ReadVLong();
  info_.packed_positions_size = info_.total_term_freq > kBlockSize ? offsets_.ReadVLong() : 0;
}

}  // namespace nuthatch::shard
