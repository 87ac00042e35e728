#include "indexer/records/record_batch.h"

#include <algorithm>
#include <cerrno>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "indexer/records/record_fields.h"

namespace nuthatch::indexer {
namespace {

// Less than this is not worth a thread and a segment of its own.
constexpr uint64_t kLeastSharedBytes = 1 << 20;
// Keeps a batch of tiny records from taking many times the memory of its text.
constexpr size_t kBatchBytesPerLine = 128;
// Likewise for long lists of short values.
constexpr size_t kBatchBytesPerValue = 16;

}  // namespace

std::optional<uint64_t> SizeOfLines(const std::string& file) {
  if (file == "-") return std::nullopt;
  const std::optional<FileFacts> facts = Examine(file);
  errno = facts ? EISDIR : ENOENT;
  if (!facts || facts->is_directory) ThrowSystemError("open", file);
  return facts->is_regular ? std::optional(facts->size) : std::nullopt;
}

void RecordBatch::AddLine(LinePlace place, std::string_view text) {
  const std::string_view lists = text.substr(std::min(text.find('['), text.size()));
  const size_t values = std::count(lists.begin(), lists.end(), ',');
  weight += std::max({text.size() + 1, kBatchBytesPerLine, values * kBatchBytesPerValue});
  lines.push_back({place, std::string(text)});
}

void RecordBatch::Parse(const shard::Schema& known) {
  JsonRecordParser parser;
  records.reserve(lines.size());
  for (; !lines.empty(); lines.pop_front()) {
    const Line& line = lines.front();
    try {
      JsonRecord values = parser.Parse(line.text);
      const bool deleted = TidyRecord(values);
      GuessKinds(values, known, guessed);
      records.push_back({line.place, std::move(values), deleted});
    } catch (const DecodeError& error) {
      bad_lines.push_back({line.place, error.what()});
    }
  }
}

BatchReader::BatchReader(const std::vector<std::string>& files, size_t threads, size_t max_batch_bytes)
    : files_(files), threads_(threads), batch_bytes_(max_batch_bytes) {
  bool size_known = true;
  for (const std::string& file : files) {
    const std::optional<uint64_t> size = SizeOfLines(file);
    size_known &= size.has_value();
    total_bytes_ += size.value_or(0);
  }
  if (!size_known) total_bytes_ = 0;
  if (total_bytes_ == 0) return;
  const uint64_t waves = total_bytes_ / (threads * max_batch_bytes) + 1;
  batch_bytes_ =
      std::min<uint64_t>(max_batch_bytes, std::max(total_bytes_ / (waves * threads) + 2, kLeastSharedBytes));
}

bool BatchReader::NextLine(std::string_view& line) {
  for (; file_ < files_.size(); ++file_, reader_.reset()) {
    if (!reader_) reader_.emplace(files_[file_]);
    if (reader_->Next(line)) return true;
  }
  return false;
}

std::vector<RecordBatch> BatchReader::NextWave(uint64_t& bytes) {
  std::vector<RecordBatch> wave;
  while (wave.size() < threads_) {
    RecordBatch batch;
    for (std::string_view line; batch.weight < batch_bytes_ && NextLine(line);) {
      bytes += line.size() + 1;
      if (!Trim(line).empty()) batch.AddLine({file_, reader_->LineNumber()}, line);
    }
    if (batch.lines.empty()) break;
    wave.push_back(std::move(batch));
  }
  return wave;
}

}  // namespace nuthatch::indexer
