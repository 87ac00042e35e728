#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "segment/hadoop/map_file.h"
#include "segment/hadoop/sequence_reader.h"
#include "segment/records/record.h"

// A table is a directory of parts, each a SequenceFile or a MapFile of records keyed by URL: a crawldb's
// `current`, say, or a segment's `parse_data`.

namespace nuthatch {

// The part in which Nutch looks for `key`.
inline size_t HashPartition(std::string_view key, size_t parts) {
  if (parts == 1) return 0;
  uint32_t hash = 1;
  for (const char c : key) hash = 31 * hash + static_cast<uint32_t>(static_cast<signed char>(c));
  return (hash & INT32_MAX) % parts;
}

// "part-r-00007".
std::string PartName(size_t number);

// The SequenceFile of each part, in order: for a MapFile, its `data`. Throws if the table or a part is
// missing.
std::vector<std::string> PartFiles(const std::string& table);

uint64_t TableBytes(const std::string& table);

// Differs once a writer has replaced or removed the table.
using TableVersion = std::pair<uint64_t, int64_t>;
TableVersion VersionOfTable(const std::string& table);

// Reads one part, and gives each value in a form that Decode takes, whichever Nutch wrote it.
class PartReader final : public SequenceReader {
 public:
  // Throws unless the file holds records of `java_class`.
  PartReader(const std::string& file, std::string_view java_class);

  std::string_view Value() override;
  std::string_view Deflated() override;

  template <typename Record>
  Record Read() {
    try {
      return Decode<Record>(Value());
    } catch (const DecodeError& error) {
      Reject(error.what());
    }
  }

 private:
  bool holds_datums_;
  std::string upgraded_;
};

// All parts of one version of the table, whatever a writer does meanwhile or later.
std::vector<std::unique_ptr<PartReader>> OpenParts(const std::string& table, std::string_view java_class);

// Calls `visit(url, record)` for each record of each part.
template <typename Record, typename Visit>
void ForEachRecord(const std::string& table, Visit visit) {
  for (std::unique_ptr<PartReader>& part : OpenParts(table, Record::kJavaClass)) {
    while (part->Next()) {
      Record record = part->Read<Record>();
      visit(part->Key(), std::move(record));
    }
    part.reset();
  }
}

// Finds records by URL: through the index in a table of MapFiles, and otherwise by a scan. If a writer
// replaces the table, each answer is wholly the old version's or the new one's. Not thread-safe.
class TableLookup {
 public:
  TableLookup(std::string table, std::string_view java_class);

  // Leaves the old version, if the table has been replaced.
  void Refresh();

  // Every record with that key, in the table's order.
  template <typename Record>
  std::vector<Record> Find(std::string_view url) {
    std::vector<Record> records;
    Visit(url, [&records](PartReader& part) { records.push_back(part.Read<Record>()); });
    return records;
  }

 private:
  struct Part {
    std::unique_ptr<PartReader> reader;
    uint64_t first_record;
    std::optional<MapFileIndex> index;  // Loaded on first use.
  };

  void Open();
  MapFileIndex LoadIndex(std::string_view url);
  Part& HomeOf(std::string_view url) { return parts_[HashPartition(url, parts_.size())]; }
  void Visit(std::string_view url, const std::function<void(PartReader&)>& visit);

  std::string table_;
  std::string java_class_;
  TableVersion version_;

  std::vector<Part> parts_;
};

}  // namespace nuthatch
