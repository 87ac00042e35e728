#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/lines.h"
#include "indexer/records/json_record.h"
#include "shard/fields.h"

namespace nuthatch::indexer {

// Where a line is. Later lines compare greater, and no line is at {0, 0}.
struct LinePlace {
  uint32_t file;
  uint64_t line;

  auto operator<=>(const LinePlace&) const = default;
};

struct BadLine {
  LinePlace place;
  std::string cause;
};

// Consecutive lines, which one thread parses and then indexes.
struct RecordBatch {
  struct Line {
    LinePlace place;
    std::string text;
  };
  struct Record {
    LinePlace place;
    JsonRecord values;  // Tidy, so the id comes first.
    bool deleted;
  };

  void AddLine(LinePlace place, std::string_view text);

  // Turns `lines` into `records` and `bad_lines`, and guesses the kinds of fields that `known` lacks.
  void Parse(const shard::Schema& known);

  std::deque<Line> lines;
  size_t weight = 0;  // About the memory that they take.
  std::vector<Record> records;
  std::vector<BadLine> bad_lines;
  shard::Schema guessed;
};

// Empty for a pipe, and for "-". Throws if the file is missing.
std::optional<uint64_t> SizeOfLines(const std::string& file);

// Cuts files into batches that keep all threads equally busy.
class BatchReader {
 public:
  // Throws at once if a file is missing. `files` must outlive the reader.
  BatchReader(const std::vector<std::string>& files, size_t threads, size_t max_batch_bytes);

  // 0 if unknown.
  uint64_t total_bytes() const { return total_bytes_; }

  // A batch for each thread, or fewer at the end. Adds the size of their lines to `bytes`.
  std::vector<RecordBatch> NextWave(uint64_t& bytes);

 private:
  bool NextLine(std::string_view& line);

  const std::vector<std::string>& files_;
  size_t threads_;
  size_t batch_bytes_;
  uint64_t total_bytes_ = 0;
  uint32_t file_ = 0;
  std::optional<LineReader> reader_;
};

}  // namespace nuthatch::indexer
