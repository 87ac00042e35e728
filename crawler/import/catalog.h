#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "crawler/import/capture.h"
#include "segment/records/record.h"

// An imported segment's kImportedMark file lists its captures under hashed keys. By those, an import knows
// what it has seen before, and a revisit finds its body.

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

  // Writes the segment's mark, and syncs it.
  void Save(const std::string& segment);

 private:
  std::vector<Entry> entries_;
  std::string urls_;
};

// Gives each of the `merged` segments a mark with all that those of `sources` list for its URLs.
void MergeImportMarks(const std::vector<std::string>& sources, const std::vector<std::string>& merged);

// The marks of a directory's segments. Not thread-safe.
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

  // The last capture under `key` that is no later than `time`.
  std::optional<Match> Latest(CatalogKey key, int64_t time = INT64_MAX) const;

 private:
  std::string directory_;
  std::map<std::string, MappedFile> marks_;  // By segment.
};

}  // namespace nuthatch
