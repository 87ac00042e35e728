#include "mapreduce/split_reader.h"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "base/directory.h"
#include "base/lines.h"

namespace nuthatch {
namespace {

class TableSplit final : public SplitReader {
 public:
  TableSplit(const std::string& file, std::string_view java_class, uint64_t begin, uint64_t end)
      : part_(file, java_class) {
    part_.Restrict(begin, end);
  }

  bool Next() override {
    const bool found = part_.Next();
    key_ = part_.Key();
    return found;
  }

  std::string_view Value() override { return part_.Value(); }
  uint64_t Position() const override { return part_.Position(); }
  [[noreturn]] void Reject(std::string_view cause) const override { part_.Reject(cause); }

 private:
  PartReader part_;
};

// Has the lines that end in its range. It passes over those before, which is cheap beside mapping them, so
// that it knows their numbers.
class LineSplit final : public SplitReader {
 public:
  LineSplit(const std::string& file, uint64_t begin, uint64_t end)
      : lines_(file), begin_(begin), end_(end == FileSize(file) ? UINT64_MAX : end) {}

  bool Next() override {
    do {
      if (!lines_.Next(line_) || lines_.Position() > end_) return false;
    } while (lines_.Position() <= begin_);
    key_ = {number_.begin(), std::to_chars(number_.begin(), number_.end(), lines_.LineNumber()).ptr};
    return true;
  }

  std::string_view Value() override { return line_; }
  uint64_t Position() const override { return lines_.Position(); }
  [[noreturn]] void Reject(std::string_view cause) const override {
    throw Error(fmt::format("{}: {}", lines_.Place(), cause));
  }

 private:
  LineReader lines_;
  uint64_t begin_;
  uint64_t end_;
  std::string_view line_;
  std::array<char, 20> number_{};
};

class WholeSplit final : public SplitReader {
 public:
  explicit WholeSplit(std::string file) : file_(std::move(file)) {}

  bool Next() override { return !std::exchange(is_read_, true); }
  std::string_view Value() override { return file_; }
  uint64_t Position() const override { return 0; }
  [[noreturn]] void Reject(std::string_view cause) const override {
    throw Error(fmt::format("{}: {}", file_, cause));
  }

 private:
  std::string file_;
  bool is_read_ = false;
};

}  // namespace

std::unique_ptr<SplitReader> OpenSplit(const JobInput& input, const std::string& file, uint64_t begin,
                                       uint64_t end) {
  if (input.kind == JobInput::Kind::kLines) return std::make_unique<LineSplit>(file, begin, end);
  if (input.kind == JobInput::Kind::kWhole) return std::make_unique<WholeSplit>(file);
  return std::make_unique<TableSplit>(file, input.java_class, begin, end);
}

}  // namespace nuthatch
