#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "base/file.h"
#include "crawler/import/capture.h"
#include "segment/records/record.h"

// An imported segment's kImportedMark file lists its captures under hashed keys. By those, an import knows
// what it has seen before, and a revisit finds its body. Where several tasks wrote the segment, the mark is a
// directory of such files, partitioned by URL as a table is.

namespace nuthatch {

struct CatalogKey {
  // Every capture of the URL that has a body.
  static CatalogKey OfPage(std::string_view url);

  // Every capture of the URL with this status, target and body.
  static CatalogKey OfVersion(std::string_view url, const Capture& capture);

  // Every capture of the URL that is a 401 or 403.
  static CatalogKey OfDenial(std::string_view url);

  static CatalogKey OfAlias(std::string_view alias);

  auto operator<=>(const CatalogKey&) const = default;

  uint64_t high = 0;
  uint64_t low = 0;
};

// What the journal keeps beside a capture's records.
struct CaptureNote {
  uint64_t sequence = 0;  // Orders the captures of one moment.
  int64_t time = 0;
  CatalogKey version;
  std::vector<CatalogKey> body_keys;  // All but the version's. None if it has no content, as a 304.

  static CaptureNote Read(DataInput& in);
  void Write(DataOutput& out) const;
};

class CatalogWriter {
 public:
  void Add(std::string_view url, const CaptureNote& note);

  struct Entry {
    auto operator<=>(const Entry&) const = default;

    CatalogKey key;
    int64_t time;
    uint64_t url_offset;
  };

  // Returns the offset for its entries.
  uint64_t AddUrl(std::string_view url);
  void Add(const Entry& entry) { entries_.push_back(entry); }

  // Writes one file of a mark, and syncs it.
  void Save(const std::string& path);

 private:
  std::vector<Entry> entries_;
  std::string urls_;
};

// The path for one file of a segment's mark, whose directory now exists.
std::string PrepareImportMark(const std::string& segment, size_t part = 0, size_t parts = 1);

// The files of a segment's mark, in order. None if it was not imported.
std::vector<std::string> ImportMarkFiles(const std::string& segment);

// Calls `visit(url, key, time)` for all that one of them lists.
void ForEachMarkEntry(const std::string& file,
                      const std::function<void(std::string_view, CatalogKey, int64_t)>& visit);

// Reads all of one, and throws a CorruptError at its first damage.
void VerifyImportMark(const std::string& file);

// Runs a job that gives each of the `merged` segments a mark with all that those of `sources` list for its
// URLs.
void MergeImportMarks(const std::vector<std::string>& sources, const std::vector<std::string>& merged,
                      const Config& config = {});

// The marks of a directory's segments. A file on HDFS is downloaded when it is first needed. Not thread-safe.
class Catalog {
 public:
  struct Match {
    int64_t time;
    std::string segment;
    std::string url;
  };

  explicit Catalog(std::string segments_directory) : directory_(std::move(segments_directory)) {}

  // Catches up with the segments that have come and gone.
  void Refresh();

  // The last capture that is no later than `time`, under a key that was made from `url`.
  std::optional<Match> Latest(std::string_view url, CatalogKey key, int64_t time = INT64_MAX);

  // The last capture that has the alias, or perhaps an earlier one of `likely_url`, which is quicker to find.
  std::optional<Match> WithAlias(std::string_view alias, std::string_view likely_url);

 private:
  struct Part {
    std::string file;
    std::optional<MappedFile> mark;
  };

  static void Search(const std::string& segment, Part& part, CatalogKey key, int64_t time,
                     std::optional<Match>& latest);

  std::string directory_;
  std::map<std::string, std::vector<Part>> marks_;  // By segment.
};

}  // namespace nuthatch
