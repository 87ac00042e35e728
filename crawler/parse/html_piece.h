#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

// HTML for Gumbo in which each run of plain text, and each plain attribute value, is one character that
// stands in for it. Gumbo's time goes by the character, and it builds the same tree either way. The stand-ins
// are from the planes that Unicode has not assigned, so a piece holds at most 390,000 of them.
class HtmlPiece {
 public:
  std::string_view Markup() const { return markup_; }

  // With what was stood in for.
  size_t Size() const { return markup_.size() + runs_.size(); }

  // Tags, and character references.
  void AddMarkup(std::string_view markup) {
    markup_ += markup;
    in_run_ = false;
  }

  // `text` is taken literally, and does not begin with white space.
  void AddText(std::string_view text);

  void AddSpace();

  // Follows the markup "name=". `value` holds no character reference.
  void AddValue(std::string_view value);

  // Ends adding, and replaces what is not UTF-8.
  void Seal();
  void Clear();

  // AppendWords for a text node of the tree. Each run comes out once at most.
  void AppendWordsOf(std::string_view node_text, std::string& text);

  // For an attribute value of the tree.
  std::string_view ValueOf(std::string_view attribute) const;

 private:
  struct Run {
    uint32_t start;
    bool is_value;
    bool taken;
  };

  void StartRun(bool is_value);

  // The number of the run that `text` begins with a stand-in for, or else the count of runs.
  size_t RunAt(std::string_view text) const;
  std::string_view TextOf(size_t run) const;

  std::string markup_;
  std::string runs_;  // Each follows a space, so that no two make one character.
  std::vector<Run> places_;
  bool in_run_ = false;
};

}  // namespace nuthatch
