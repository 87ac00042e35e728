#include "crawler/markdown/markdown_blocks.h"

#include <algorithm>

#include "crawler/markdown/markdown_line.h"

namespace nuthatch {
namespace {

// Deeper containers are not shown, since each lengthens every line.
constexpr size_t kMaxMarkdownDepth = 8;

// Keeps a line's first characters from starting a block of another kind.
void EscapeLineStart(std::string& line) {
  const size_t digits = line.find_first_not_of("0123456789");
  if (digits == std::string::npos) return;
  const bool ends_word = digits + 1 == line.size() || line[digits + 1] == ' ';
  const std::string_view marks = digits == 0 ? "#>-+=|:" : ends_word ? ".)" : "";
  if (marks.contains(line[digits])) line.insert(digits, 1, '\\');
}

}  // namespace

void MarkdownBlocks::AddParagraph(std::string line, bool after_break) {
  if (after_break) {
    text_.insert(text_.size() - 1, "  ");
  } else {
    SeparateBlock();
  }
  EscapeLineStart(line);
  AddLine(line);
}

void MarkdownBlocks::AddHeading(size_t level, std::string line) {
  SeparateBlock();
  if (line.ends_with('#')) line.insert(line.size() - 1, 1, '\\');
  AddLine(std::string(level, '#') + ' ' + line);
}

void MarkdownBlocks::AddCode(std::string_view code, std::string_view language) {
  SeparateBlock();
  const std::string fence(std::max<size_t>(3, LongestBacktickRun(code) + 1), '`');
  AddLine(fence + std::string(language));
  while (!code.empty()) {
    const size_t end = std::min(code.find_first_of("\r\n"), code.size());
    AddLine(code.substr(0, end));
    code.remove_prefix(std::min(code.size(), end + (code.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  AddLine(fence);
}

void MarkdownBlocks::AddRule() {
  SeparateBlock();
  AddLine("___");
}

void MarkdownBlocks::AddRow(const std::vector<std::string>& cells, size_t columns, bool first) {
  std::string row = "|";
  for (size_t i = 0; i < std::max(cells.size(), first ? columns : 0); ++i) {
    row += ' ';
    for (const char c : i < cells.size() ? cells[i] : std::string_view()) {
      if (c == '|') row += '\\';
      row += c;
    }
    row += " |";
  }
  if (!first) return AddLine(row);
  SeparateBlock();
  AddLine(row);
  row = "|";
  for (size_t i = 0; i < std::max(cells.size(), columns); ++i) row += " --- |";
  AddLine(row);
}

size_t MarkdownBlocks::Depth() const { return std::min(containers_.size(), kMaxMarkdownDepth); }

void MarkdownBlocks::SeparateBlock() {
  if (text_.empty()) return;
  size_t begun = 0;
  while (begun < Depth() && containers_[begun].begun) ++begun;
  if (begun < Depth() && !containers_[begun].is_quote && last_in_item_) {
    // An item follows an item directly, but only a list that starts at 1 can break into a paragraph.
    const std::string& marker = containers_[begun].marker;
    if (begun < last_depth_ || marker == "- " || marker == "1. ") return;
  }
  for (size_t i = 0; i < begun; ++i) {
    text_ += containers_[i].is_quote ? containers_[i].marker : std::string(containers_[i].marker.size(), ' ');
  }
  while (text_.ends_with(' ')) text_.pop_back();
  text_ += '\n';
}

void MarkdownBlocks::AddLine(std::string_view line) {
  last_depth_ = Depth();
  last_in_item_ = last_depth_ > 0;
  for (size_t i = 0; i < last_depth_; ++i) {
    Container& container = containers_[i];
    const bool marked = container.is_quote || !container.begun;
    text_ += marked ? container.marker : std::string(container.marker.size(), ' ');
    container.begun = true;
    last_in_item_ &= !container.is_quote;
  }
  text_.append(line) += '\n';
}

}  // namespace nuthatch
