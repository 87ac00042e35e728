#include "cli/check/record_carver.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/directory.h"
#include "base/error.h"
#include "cli/check/verify_table.h"
#include "segment/hadoop/codec.h"
#include "segment/hadoop/data_io.h"
#include "segment/hadoop/sequence_format.h"

namespace nuthatch {
namespace {

constexpr size_t kCarvedHeaderBytes = 200;
constexpr size_t kLongestCarvedKey = 1 << 20;

// The chunks of a file that its checksum file, as segment/hadoop/checked_file.cc writes it, speaks against.
class FailedChunks {
 public:
  FailedChunks(const std::string& file, std::string_view bytes) {
    const std::string path = JoinPath(ParentPath(file), fmt::format(".{}.crc", BaseName(file)));
    const std::string sums = Exists(path) ? ReadFile(path) : "";
    if (sums.size() < 8 || !sums.starts_with("crc")) return;
    const size_t size = LoadBigEndian<uint32_t>(sums.data() + 4);
    if (!std::has_single_bit(size)) return;
    chunk_bytes_ = size;
    for (size_t i = 0; i * size < bytes.size() && 12 + 4 * i <= sums.size(); ++i) {
      const std::string_view chunk = bytes.substr(i * size, size);
      const bool is_cut = chunk.size() < size && 12 + 4 * i < sums.size();
      if (!is_cut && Crc32(chunk) != LoadBigEndian<uint32_t>(sums.data() + 8 + 4 * i)) failed_.push_back(i);
    }
  }

  bool Touch(size_t begin, size_t end) const {
    const auto first = std::lower_bound(failed_.begin(), failed_.end(), begin / chunk_bytes_);
    return first != failed_.end() && *first * chunk_bytes_ < end;
  }

 private:
  size_t chunk_bytes_ = 1;
  std::vector<size_t> failed_;
};

Codec CodecNamedIn(std::string_view header) {
  const size_t at = header.find("org.apache.hadoop.io.compress.");
  if (at == std::string_view::npos || at == 0) return Codec::kZlib;
  return CodecOfClass(header.substr(at, static_cast<uint8_t>(header[at - 1]))).value_or(Codec::kZlib);
}

// Each Try returns how many bytes it took, or 0 if no such thing starts at `at`.
class Carver {
 public:
  Carver(const std::string& file, std::string_view java_class,
         const std::function<void(CarvedRecord)>& on_record)
      : file_(file),
        bytes_(file_.Bytes()),
        java_class_(java_class),
        on_record_(on_record),
        failed_(file, bytes_),
        codec_(CodecNamedIn(bytes_.substr(0, kCarvedHeaderBytes))),
        has_own_checksums_(codec_ == Codec::kZlib || codec_ == Codec::kGzip) {
    if (bytes_.substr(0, kCarvedHeaderBytes).contains("UTF8")) {
      throw Error(fmt::format("{} is of Nutch 0.8, whose records cannot be salvaged", file));
    }
  }

  void Run(const std::function<void()>& on_gap) {
    size_t end = 0;  // Of the last thing that was taken.
    for (size_t at = 0; at + 8 < bytes_.size();) {
      size_t taken = 0;
      try {
        taken = IsSync(at) ? TryBlock(at) : TryRecord(at);
      } catch (const DecodeError&) {
        taken = 0;
      }
      if (taken > 0 && at > end && !(at == end + 4 + kMarkerBytes && IsSync(end))) on_gap();
      if (taken > 0) Deliver();
      at += std::max<size_t>(taken, 1);
      if (taken > 0) end = at;
    }
    on_gap();  // The file may be cut between two records.
  }

 private:
  bool IsSync(size_t at) const { return LoadBigEndian<uint32_t>(&bytes_[at]) == UINT32_MAX; }

  void Deliver() {
    for (CarvedRecord& record : found_) on_record_(std::move(record));
  }

  void Find(std::string_view key, std::string_view value, bool is_key_proven) {
    DataInput text(key);
    key = text.Text();
    text.ExpectEnd();
    VerifyValue(java_class_, value);
    found_.push_back({std::string(key), std::string(value), is_key_proven});
  }

  size_t TryRecord(size_t at) {
    const size_t size = LoadBigEndian<uint32_t>(&bytes_[at]);
    const size_t key_size = LoadBigEndian<uint32_t>(&bytes_[at + 4]);
    if (key_size < 2 || key_size > kLongestCarvedKey || key_size >= size || size > bytes_.size() - at - 8)
      return 0;
    const std::string_view key = bytes_.substr(at + 8, key_size);
    if (DataInput text(key); text.Text().size() + 4 < key_size) return 0;
    std::string_view value = bytes_.substr(at + 8 + key_size, size - key_size);
    bool is_proven = !failed_.Touch(at, at + 8 + size);
    try {
      value = Decompress(codec_, value, buffers_[0]);
      is_proven = is_proven || has_own_checksums_;
    } catch (const DecodeError&) {  // NOLINT(bugprone-empty-catch): then it is plain, or no record.
    }
    if (!is_proven) return 0;
    found_.clear();
    Find(key, value, !failed_.Touch(at + 8, at + 8 + key_size));
    return 8 + size;
  }

  size_t TryBlock(size_t at) {
    DataInput in(bytes_.substr(at));
    in.Bytes(4 + kMarkerBytes);
    in.VLong();  // The count has no checksum, and the sizes say the same.
    const auto next_buffer = [&](size_t i) { return DataInput(Decompress(codec_, in.Text(), buffers_[i])); };
    DataInput key_sizes = next_buffer(0);
    DataInput keys = next_buffer(1);
    DataInput value_sizes = next_buffer(2);
    DataInput values = next_buffer(3);
    const size_t size = bytes_.size() - at - in.Rest().size();
    if (!has_own_checksums_ && failed_.Touch(at, at + size)) return 0;
    for (found_.clear(); !key_sizes.Rest().empty();) {
      Find(keys.Bytes(static_cast<size_t>(key_sizes.VLong())),
           values.Bytes(static_cast<size_t>(value_sizes.VLong())), true);
    }
    return size;
  }

  MappedFile file_;
  std::string_view bytes_;
  std::string_view java_class_;
  const std::function<void(CarvedRecord)>& on_record_;
  FailedChunks failed_;
  Codec codec_;
  bool has_own_checksums_;
  std::array<std::string, 4> buffers_;
  std::vector<CarvedRecord> found_;
};

}  // namespace

void CarveRecords(const std::string& file, std::string_view java_class,
                  const std::function<void(CarvedRecord)>& on_record, const std::function<void()>& on_gap) {
  Carver(file, java_class, on_record).Run(on_gap);
}

}  // namespace nuthatch
