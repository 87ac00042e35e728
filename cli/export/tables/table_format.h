#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/export/tables/schema.h"

namespace nuthatch {

// One task's share of a table.
class TablePartWriter {
 public:
  virtual ~TablePartWriter() = default;

  // `fetch_time` is that of the page that the row belongs to.
  virtual void Add(TableRow row, int64_t fetch_time) = 0;
  virtual void Close() = 0;
};

// What the scripts that come with an export need to know of it.
struct ExportFacts {
  std::string location;  // The absolute path that it will have, with its scheme if it is on HDFS.
  bool is_increment;
};

// How tables are laid out in an export's directory.
struct TableFormat {
  // By its name, in any letter case.
  static std::optional<TableFormat> Find(std::string_view name);

  std::string Serialize() const { return std::string(name); }
  static TableFormat Deserialize(std::string_view bytes) { return Find(bytes).value(); }

  std::string_view name;
  std::unique_ptr<TablePartWriter> (*open_part)(const ExportTable& table, const std::string& directory,
                                                size_t part);

  // Called when every part of every table is closed.
  void (*finish)(const std::string& directory, size_t parts, const ExportFacts& facts);
};

// A file for each table.
TableFormat JsonLinesFormat();
TableFormat CsvFormat();

// A directory for each table, with one for each day of fetching, in UTC, that holds Parquet files.
TableFormat HiveFormat();

}  // namespace nuthatch
