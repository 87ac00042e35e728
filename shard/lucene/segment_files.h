#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/codec_file.h"

namespace nuthatch {
class MappedFile;
}

namespace nuthatch::shard {

// A document's number within its segment, from 0 to max_doc - 1.
using DocId = uint32_t;
inline constexpr uint32_t kMaxDocs = INT32_MAX - 128;

// The segment that a file belongs to, by its name; empty if it belongs to none.
std::string_view SegmentOfFile(std::string_view file_name);

// What a segment's .si file says.
struct SegmentInfo {
  std::string name;  // Such as "_a".
  SegmentId id{};
  uint32_t max_doc = 0;
  bool compound = false;
  std::vector<std::string> files;
  StringMap attributes;
};

SegmentInfo ReadSegmentInfo(const std::string& directory, const std::string& name, const SegmentId& id);

// The id of a segment that no commit lists yet.
SegmentId ReadSegmentId(const std::string& directory, const std::string& name);

// The files of one segment, compound or not. All are mapped at once, so they stay readable after a later
// generation deletes them. Thread-safe. Inputs are valid while this object lives.
class SegmentFiles {
 public:
  SegmentFiles(const std::string& directory, SegmentInfo info);
  ~SegmentFiles();

  const SegmentInfo& info() const { return info_; }
  uint32_t max_doc() const { return info_.max_doc; }

  // Opens NAME.EXTENSION, or NAME_SUFFIX.EXTENSION, as OpenCodecFile does.
  DataInput Open(const FileFormat& format, std::string_view suffix = "") const;
  bool Has(const FileFormat& format, std::string_view suffix = "") const;

  uint64_t SizeInBytes() const;
  // Reads every byte of the segment.
  void VerifyChecksums() const;
  // See MappedFile.
  void ReleasePages() const;

 private:
  struct File {
    std::string path;  // For messages.
    std::string_view bytes;
  };

  void ListCompoundFile();

  std::string directory_;
  SegmentInfo info_;
  std::vector<std::unique_ptr<MappedFile>> mappings_;
  std::map<std::string, File, std::less<>> files_;
};

// A segment that is being written: creates its files and remembers their names. Not thread-safe.
class NewSegment {
 public:
  NewSegment(std::string directory, std::string name);

  const std::string& directory() const { return directory_; }
  const SegmentInfo& info() const { return info_; }
  uint32_t max_doc() const { return info_.max_doc; }

  // Call before writing anything but stored fields.
  void set_max_doc(uint32_t max_doc) { info_.max_doc = max_doc; }
  void SetAttribute(const std::string& key, std::string value) { info_.attributes[key] = std::move(value); }

  // Creates NAME.EXTENSION, or NAME_SUFFIX.EXTENSION, with its header.
  std::unique_ptr<IndexOutput> Create(const FileFormat& format, std::string_view suffix = "");

  // Writes the .si file. Call once, after every other file is finished.
  void Finish();

 private:
  std::string directory_;
  SegmentInfo info_;
};

}  // namespace nuthatch::shard
