#include "segment/hadoop/map_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/error.h"
#include "segment/hadoop/sequence_reader.h"

namespace nuthatch {
namespace {

// An index entry comes after this many records, as in Hadoop, or sooner among large ones.
constexpr size_t kRecordsPerEntry = 128;
constexpr uint64_t kBytesPerEntry = 256 << 10;

std::string CreateDataPath(const std::string& directory) {
  CreateDirectories(directory);
  return JoinPath(directory, "data");
}

}  // namespace

MapFileWriter::MapFileWriter(const std::string& directory, std::string_view value_class,
                             Compression compression)
    : directory_(directory),
      data_(CreateDataPath(directory), value_class, compression),
      index_(JoinPath(directory, "index"), kLongClass, Compression::kBlock) {}

void MapFileWriter::Index(std::string_view key) {
  const int order = key.compare(last_key_);
  if (order < 0) throw Error(fmt::format("{}: key {} comes after {}", directory_, key, last_key_));
  ++since_entry_;
  const bool first = entry_position_ == 0;
  // Hadoop starts its scan at an entry that equals the key, so only a key's first record may have one.
  if (order == 0 && !first) return;
  last_key_ = key;
  if (!data_.AtSeekPoint()) return;
  if (!first && since_entry_ < kRecordsPerEntry && data_.Position() - entry_position_ < kBytesPerEntry)
    return;
  since_entry_ = 0;
  entry_position_ = data_.Position();
  std::string position;
  AppendBigEndian(position, entry_position_);
  index_.Append(key, position);
}

void MapFileWriter::Append(std::string_view key, std::string_view value) {
  Index(key);
  data_.Append(key, value);
}

void MapFileWriter::AppendStored(std::string_view key, std::string_view stored) {
  Index(key);
  data_.AppendStored(key, stored);
}

void MapFileWriter::Close() {
  data_.Close();
  index_.Close();
}

MapFileIndex::MapFileIndex(const std::string& directory) {
  SequenceReader index(JoinPath(directory, "index"));
  while (index.Next()) {
    if (index.Value().size() != sizeof(uint64_t)) index.Reject("an index entry is not a position");
    if (!keys_.empty() && index.Key() < keys_.back()) index.Reject("the keys are out of order");
    keys_.emplace_back(index.Key());
    positions_.push_back(LoadBigEndian<uint64_t>(index.Value().data()));
  }
}

uint64_t MapFileIndex::ScanStart(std::string_view key) const {
  // Strictly before the key: Hadoop's own writer may put an entry amid a key's records.
  const auto before = static_cast<size_t>(std::lower_bound(keys_.begin(), keys_.end(), key) - keys_.begin());
  return before == 0 ? 0 : positions_[before - 1];
}

}  // namespace nuthatch
