#include <fcntl.h>
#include <fmt/core.h>

#include "base/directory.h"
#include "base/join_files.h"
#include "base/parallel.h"
#include "cli/export/tables/load_scripts.h"
#include "cli/export/tables/row_text.h"
#include "cli/export/tables/table_format.h"

namespace nuthatch {
namespace {

constexpr size_t kTextPartBufferBytes = 256 << 10;

// Writes, and every so often sets the disk going, so that little is left for the final sync to wait for.
void WriteAndStartSaving(std::string_view bytes, OutputFile& file) {
  constexpr uint64_t kStepBytes = 8 << 20;
  const uint64_t step = file.Position() / kStepBytes;
  file.Write(bytes);
  if (file.Position() / kStepBytes == step) return;
  sync_file_range(Descriptor::Open(file.Path(), O_RDONLY).Get(), static_cast<off_t>(step * kStepBytes),
                  kStepBytes, SYNC_FILE_RANGE_WRITE);
}

// The first part has the name of the whole, and the others are appended to it.
std::string TextPartPath(const ExportTable& table, const std::string& directory, size_t part, bool csv) {
  const std::string path = JoinPath(directory, fmt::format("{}.{}", table.name, csv ? "csv" : "jsonl"));
  return part == 0 ? path : fmt::format("{}.{}", path, part);
}

template <bool kCsv>
class TextPartWriter final : public TablePartWriter {
 public:
  TextPartWriter(const ExportTable& table, const std::string& directory, size_t part)
      : columns_(table.columns), file_(TextPartPath(table, directory, part, kCsv)), is_first_(part == 0) {
    if (!kCsv || part > 0) return;
    for (const TableColumn& column : columns_) rows_.append(column.name) += ',';
    rows_.back() = '\n';
  }

  static std::unique_ptr<TablePartWriter> Open(const ExportTable& table, const std::string& directory,
                                               size_t part) {
    return std::make_unique<TextPartWriter>(table, directory, part);
  }

  void Add(TableRow row, int64_t) override {
    if (kCsv) {
      AppendCsvRow(row, rows_);
    } else {
      AppendJsonRow(columns_, row, rows_);
    }
    rows_ += '\n';
    if (rows_.size() < kTextPartBufferBytes) return;
    if (is_first_) {
      WriteAndStartSaving(rows_, file_);
    } else {
      file_.Write(rows_);
    }
    rows_.clear();
  }

  void Close() override {
    file_.Write(rows_);
    file_.Close();
  }

 private:
  TableColumns columns_;
  OutputFile file_;
  bool is_first_;
  std::string rows_;
};

void JoinTextParts(const std::string& directory, size_t parts, bool csv) {
  ParallelFor(kExportTables.size(), [&](size_t table) {
    const std::string path = TextPartPath(kExportTables[table], directory, 0, csv);
    std::vector<std::string> rest;
    for (size_t part = 1; part < parts; ++part)
      rest.push_back(TextPartPath(kExportTables[table], directory, part, csv));
    if (IsRemote(directory)) return JoinRemoteFiles(path, rest);

    OutputFile whole(path, FileSize(path));
    std::string bytes(kTextPartBufferBytes, '\0');
    for (const std::string& file : rest) {
      const InputFile part(file);
      for (uint64_t at = 0; at < part.Size(); at += bytes.size()) {
        WriteAndStartSaving({bytes.data(), part.Read(at, bytes.data(), bytes.size())}, whole);
      }
      RemoveAll(part.Path());
    }
    whole.Close();
  });
}

}  // namespace

TableFormat JsonLinesFormat() {
  return {"jsonl", TextPartWriter<false>::Open,
          [](const std::string& directory, size_t parts, const ExportFacts&) {
            JoinTextParts(directory, parts, false);
          }};
}

TableFormat CsvFormat() {
  return {"csv", TextPartWriter<true>::Open,
          [](const std::string& directory, size_t parts, const ExportFacts& facts) {
            JoinTextParts(directory, parts, true);
            WriteFile(JoinPath(directory, "postgresql.sql"), PostgreSqlScript(facts));
            WriteFile(JoinPath(directory, "mysql.sql"), MySqlScript(facts));
          }};
}

}  // namespace nuthatch
