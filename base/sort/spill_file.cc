// A run is a series of blocks: the compressed size and the plain size, 4 bytes each, then LZ4 of whole
// packed records.

#include "base/sort/spill_file.h"

#include <lz4.h>

#include "base/error.h"
#include "base/sort/packed_record.h"

namespace nuthatch {
namespace {

constexpr size_t kSpillBlockBytes = 32 << 10;
constexpr size_t kSpillHeaderBytes = 8;

class RunStream final : public RecordStream {
 public:
  RunStream(const InputFile& file, SpillFile::Run run) : file_(file), run_(run) {}

  bool Next() override {
    if (next_ == block_.size() && !ReadBlock()) return false;
    key_ = PackedKey(block_.data() + next_);
    value_ = PackedValue(block_.data() + next_);
    next_ += kPackedHeaderBytes + key_.size() + value_.size();
    return true;
  }

  std::string_view Value() override { return value_; }

 private:
  bool ReadBlock() {
    if (run_.begin == run_.end) return false;
    char header[kSpillHeaderBytes] = {};
    file_.Read(run_.begin, header, sizeof header);
    thread_local std::string compressed;
    compressed.resize(LoadLittleEndian<uint32_t>(header));
    block_.resize(LoadLittleEndian<uint32_t>(header + 4));
    const size_t got = file_.Read(run_.begin + sizeof header, compressed.data(), compressed.size());
    const int size = static_cast<int>(block_.size());
    if (size == 0 ||
        LZ4_decompress_safe(compressed.data(), block_.data(), static_cast<int>(got), size) != size) {
      throw CorruptError(file_.Path(), run_.begin, "a block of sorted records does not expand");
    }
    run_.begin += sizeof header + compressed.size();
    next_ = 0;
    return true;
  }

  const InputFile& file_;
  SpillFile::Run run_;
  std::string block_;
  size_t next_ = 0;
  std::string_view value_;
};

}  // namespace

void SpillFile::EncodeRun(RecordStream& records, const std::function<void(std::string_view)>& take) {
  std::string block;
  std::string compressed;
  const auto end_block = [&] {
    const int plain = static_cast<int>(block.size());
    const int bound = LZ4_compressBound(plain);
    compressed.resize(kSpillHeaderBytes + static_cast<size_t>(bound));
    const int size = LZ4_compress_default(block.data(), compressed.data() + kSpillHeaderBytes, plain, bound);
    StoreLittleEndian<uint64_t>(compressed.data(), static_cast<uint64_t>(size) | block.size() << 32);
    take({compressed.data(), kSpillHeaderBytes + static_cast<size_t>(size)});
    block.clear();
  };
  while (records.Next()) {
    AppendPacked(block, records.Key(), records.Value());
    if (block.size() >= kSpillBlockBytes) end_block();
  }
  if (!block.empty()) end_block();
}

SpillFile::Run SpillFile::Append(RecordStream& records) {
  const uint64_t begin = output_.Position();
  EncodeRun(records, [this](std::string_view block) { output_.Write(block); });
  return {begin, output_.Position()};
}

SpillFile::Run SpillFile::AppendEncoded(std::string_view bytes) {
  output_.Write(bytes);
  return {output_.Position() - bytes.size(), output_.Position()};
}

void SpillFile::Finish() {
  output_.Close();
  input_.emplace(output_.Path());
}

std::unique_ptr<RecordStream> SpillFile::Open(Run run) const {
  return std::make_unique<RunStream>(*input_, run);
}

}  // namespace nuthatch
