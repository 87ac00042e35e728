// After its header a segments_N file holds (fixed-width numbers are big-endian):
//
//   vint version[3], vint major version at creation, long change count, vlong next segment number,
//   int segment count, vint oldest version[3] if there are segments, the segments, user data
//
// A segment is: name, id, codec, long deletes generation, int deleted count, long field infos generation,
// long doc values generation, int soft deletes, byte 1 + commit id, update files, int updated fields.
// A generation of -1 means none.

#include "shard/lucene/commit_point.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/directory.h"
#include "base/error.h"
#include "base/file.h"
#include "base/strings.h"
#include "shard/lucene/segment_files.h"

namespace nuthatch::shard {
namespace {

constexpr FileFormat kCommitFormat{"", "segments", 10, true};
constexpr std::string_view kCommitPrefix = "segments_";
constexpr std::string_view kCodecName = "Lucene103";
constexpr uint64_t kNoGeneration = UINT64_MAX;

SegmentId ReadId(DataInput& input) {
  SegmentId id;
  std::copy_n(input.Take(id.size()), id.size(), id.begin());
  return id;
}

void SkipVersion(DataInput& input) {
  for (size_t part = 0; part < kLuceneVersion.size(); ++part) input.ReadVInt();
}

void WriteVersion(DataOutput& output) {
  for (const uint32_t part : kLuceneVersion) output.WriteVInt(part);
}

SegmentCommit ReadSegmentCommit(DataInput& input) {
  SegmentCommit segment{std::string(input.ReadString()), ReadId(input)};
  if (segment.name.empty() || SegmentOfFile(segment.name) != segment.name || segment.name.contains('/')) {
    input.Fail("a segment's name is malformed");
  }
  const auto refuse = [&](const std::string& what) {
    throw Error(fmt::format("{}: segment {} {}", input.file_name(), segment.name, what));
  };
  if (const std::string_view codec = input.ReadString(); codec != kCodecName) {
    refuse(fmt::format("has the unsupported codec {}; only {} (Lucene 10.3) can be searched",
                       Printable(codec), kCodecName));
  }
  const uint64_t deletes = input.ReadBigEndianLong();
  segment.deletes_generation = deletes == kNoGeneration ? 0 : deletes;
  segment.deleted_count = input.ReadBigEndianInt();
  const bool fields_updated = input.ReadBigEndianLong() != kNoGeneration;
  const bool values_updated = input.ReadBigEndianLong() != kNoGeneration;
  if (input.ReadBigEndianInt() != 0) refuse("has soft deletes, which are not supported");
  if (input.ReadByte() != 0) ReadId(input);
  input.ReadStringSet();
  if (input.ReadBigEndianInt() != 0 || fields_updated || values_updated) {
    refuse("has updated doc values, which are not supported; merge it with Lucene first");
  }
  return segment;
}

void WriteSegmentCommit(DataOutput& output, const SegmentCommit& segment) {
  output.WriteString(segment.name);
  output.WriteBytes(segment.id.data(), segment.id.size());
  output.WriteString(kCodecName);
  output.WriteBigEndianLong(segment.deletes_generation == 0 ? kNoGeneration : segment.deletes_generation);
  output.WriteBigEndianInt(segment.deleted_count);
  output.WriteBigEndianLong(kNoGeneration);
  output.WriteBigEndianLong(kNoGeneration);
  output.WriteBigEndianInt(0);
  output.WriteByte(0);
  output.WriteStringSet({});
  output.WriteBigEndianInt(0);
}

}  // namespace

std::string CommitFileName(uint64_t generation) { return std::string(kCommitPrefix) + Base36(generation); }

std::optional<uint64_t> LatestCommit(const std::string& directory) {
  std::optional<uint64_t> latest;
  for (const std::string& name : ListDirectory(directory)) {
    if (!name.starts_with(kCommitPrefix)) continue;
    uint64_t generation = 0;
    std::from_chars(name.data() + kCommitPrefix.size(), name.data() + name.size(), generation, 36);
    if (name == CommitFileName(generation)) latest = std::max(latest.value_or(0), generation);
  }
  return latest;
}

CommitPoint ReadCommit(const std::string& directory, uint64_t generation) {
  const std::string path = JoinPath(directory, CommitFileName(generation));
  const std::string bytes = ReadFile(path);
  const DataInput file(bytes, path.c_str());
  DataInput header = file;
  CheckCodec(header, kCommitFormat);
  DataInput input = OpenCodecFile(file, kCommitFormat, ReadId(header), Base36(generation));

  SkipVersion(input);
  input.ReadVInt();
  input.ReadBigEndianLong();
  CommitPoint commit{generation, input.ReadVLong()};
  const uint32_t count = input.ReadBigEndianInt();
  if (count > 0) SkipVersion(input);
  for (uint32_t i = 0; i < count; ++i) commit.segments.push_back(ReadSegmentCommit(input));
  return commit;
}

void WriteCommit(const std::string& directory, const CommitPoint& commit) {
  const std::string path = JoinPath(directory, CommitFileName(commit.generation));
  const std::string pending = StagingPath(path);
  IndexOutput output(pending, kCommitFormat, RandomSegmentId(), Base36(commit.generation));
  WriteVersion(output);
  output.WriteVInt(kLuceneVersion[0]);
  output.WriteBigEndianLong(commit.generation);
  output.WriteVLong(commit.next_segment_number);
  output.WriteBigEndianInt(commit.segments.size());
  if (!commit.segments.empty()) WriteVersion(output);
  for (const SegmentCommit& segment : commit.segments) WriteSegmentCommit(output, segment);
  output.WriteStringMap({});
  output.Finish();
  SyncPath(pending);
  Rename(pending, path);
  SyncPath(directory);
}

}  // namespace nuthatch::shard
