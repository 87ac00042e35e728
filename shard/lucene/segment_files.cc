#include "shard/lucene/segment_files.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/file.h"
#include "base/version.h"

namespace nuthatch::shard {
namespace {

// .si: int version[3], byte 1 + int oldest version[3], int max_doc, byte compound, byte has blocks (1 for
// yes, -1 for no), diagnostics, files, attributes, vint sort fields + their descriptions.
constexpr FileFormat kSegmentInfoFormat{"si", "Lucene90SegmentInfo", 0, true};
// .cfe: vint count, then each member's name less the segment's, long offset and long length in the .cfs.
constexpr FileFormat kCompoundEntriesFormat{"cfe", "Lucene90CompoundEntries", 0, true};
constexpr FileFormat kCompoundDataFormat{"cfs", "Lucene90CompoundData"};
constexpr uint8_t kYes = 1;
constexpr uint8_t kNo = 0xFF;

std::string SegmentFileName(std::string_view segment, const FileFormat& format, std::string_view suffix) {
  return fmt::format("{}{}{}.{}", segment, suffix.empty() ? "" : "_", suffix, format.extension);
}

}  // namespace

std::string_view SegmentOfFile(std::string_view file_name) {
  if (!file_name.starts_with('_')) return {};
  return file_name.substr(0, file_name.find_first_of("._", 1));
}

SegmentInfo ReadSegmentInfo(const std::string& directory, const std::string& name, const SegmentId& id) {
  const std::string path = JoinPath(directory, SegmentFileName(name, kSegmentInfoFormat, ""));
  const std::string bytes = ReadFile(path);
  DataInput input = OpenCodecFile({bytes, path.c_str()}, kSegmentInfoFormat, id);
  input.Skip(sizeof kLuceneVersion);
  if (input.ReadByte() != 0) input.Skip(sizeof kLuceneVersion);

  SegmentInfo info{name, id, input.ReadInt()};
  if (info.max_doc > kMaxDocs) input.Fail("the segment claims too many documents");
  info.compound = input.ReadByte() == kYes;
  input.Skip(1);
  input.ReadStringMap();
  for (const std::string& file : input.ReadStringSet()) {
    const std::string_view owner = SegmentOfFile(file);
    if (owner.empty() || file.contains('/')) input.Fail("a file name is not a segment's");
    // IndexWriter.addIndexes renames a segment without rewriting this list.
    info.files.push_back(name + file.substr(owner.size()));
  }
  info.attributes = input.ReadStringMap();
  return info;
}

SegmentId ReadSegmentId(const std::string& directory, const std::string& name) {
  const std::string path = JoinPath(directory, SegmentFileName(name, kSegmentInfoFormat, ""));
  const std::string bytes = ReadFile(path);
  DataInput input(bytes, path.c_str());
  CheckCodec(input, kSegmentInfoFormat);
  SegmentId id;
  std::memcpy(id.data(), input.Take(id.size()), id.size());
  return id;
}

SegmentFiles::SegmentFiles(const std::string& directory, SegmentInfo info)
    : directory_(directory), info_(std::move(info)) {
  for (const std::string& name : info_.files) {
    std::string path = JoinPath(directory, name);
    mappings_.push_back(std::make_unique<MappedFile>(path));
    files_[name] = {std::move(path), mappings_.back()->Bytes()};
  }
  if (info_.compound) ListCompoundFile();
}

SegmentFiles::~SegmentFiles() = default;

void SegmentFiles::ListCompoundFile() {
  const DataInput data = Open(kCompoundDataFormat);
  DataInput entries = Open(kCompoundEntriesFormat);
  for (uint32_t count = entries.ReadVInt(); count > 0; --count) {
    const std::string name = info_.name + std::string(entries.ReadString());
    DataInput member = data.At(entries.ReadLong());
    files_.emplace(
        name, File{fmt::format("{} ({})", data.file_name(), name), member.ReadBytes(entries.ReadLong())});
  }
}

DataInput SegmentFiles::Open(const FileFormat& format, std::string_view suffix) const {
  const std::string name = SegmentFileName(info_.name, format, suffix);
  const auto found = files_.find(name);
  if (found == files_.end()) throw Error(fmt::format("{}: the segment lacks {}", directory_, name));
  return OpenCodecFile({found->second.bytes, found->second.path.c_str()}, format, info_.id, suffix);
}

bool SegmentFiles::Has(const FileFormat& format, std::string_view suffix) const {
  return files_.contains(SegmentFileName(info_.name, format, suffix));
}

uint64_t SegmentFiles::SizeInBytes() const {
  uint64_t size = 0;
  for (const auto& mapping : mappings_) size += mapping->Bytes().size();
  return size;
}

void SegmentFiles::VerifyChecksums() const {
  for (const std::string& name : info_.files) {
    const File& file = files_.at(name);
    VerifyChecksum({file.bytes, file.path.c_str()}, [this] { ReleasePages(); });
  }
  ReleasePages();
}

void SegmentFiles::ReleasePages() const {
  for (const auto& mapping : mappings_) mapping->ReleasePages();
}

NewSegment::NewSegment(std::string directory, std::string name)
    : directory_(std::move(directory)), info_{std::move(name), RandomSegmentId()} {}

std::unique_ptr<IndexOutput> NewSegment::Create(const FileFormat& format, std::string_view suffix) {
  info_.files.push_back(SegmentFileName(info_.name, format, suffix));
  return std::make_unique<IndexOutput>(JoinPath(directory_, info_.files.back()), format, info_.id, suffix);
}

void NewSegment::Finish() {
  const auto output = Create(kSegmentInfoFormat);
  for (const uint32_t part : kLuceneVersion) output->WriteInt(part);
  output->WriteByte(kYes);
  for (const uint32_t part : kLuceneVersion) output->WriteInt(part);
  output->WriteInt(info_.max_doc);
  output->WriteByte(kNo);
  output->WriteByte(kNo);
  output->WriteStringMap({{"source", "nuthatch"}, {"nuthatch.version", std::string(Version())}});
  output->WriteStringSet(info_.files);
  output->WriteStringMap(info_.attributes);
  output->WriteVInt(0);
  output->Finish();
}

}  // namespace nuthatch::shard
