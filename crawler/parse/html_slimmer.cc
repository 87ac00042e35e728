#include "crawler/parse/html_slimmer.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "crawler/parse/html_tags.h"
#include "crawler/parse/tag_scanner.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

// A piece ends at the first block past these limits, or, failing one, anywhere at twice the size.
constexpr size_t kPieceBytes = 256 << 10;
constexpr int kPieceDepth = 400;

constexpr size_t kMaxAttributeBytes = 16 << 10;
constexpr size_t kMaxTitleBytes = 4 << 10;

constexpr ByteSet kHtmlSpaceBytes(" \t\n\f\r");

class Slimmer {
 public:
  Slimmer(std::string_view html, const std::function<void(std::string_view)>& consume)
      : scanner_(html), consume_(consume) {
    piece_.reserve(std::min(html.size(), kPieceBytes));
  }

  void Run() {
    for (auto token = scanner_.Next(); token != TagScanner::Token::kEnd; token = scanner_.Next()) {
      if (token == TagScanner::Token::kText) {
        AddText(scanner_.text());
        continue;
      }
      if (piece_.size() > 2 * kPieceBytes) Cut();
      const GumboTag tag = gumbo_tagn_enum(scanner_.text().data(), scanner_.text().size());
      if (token == TagScanner::Token::kStartTag) {
        AddStartTag(tag);
      } else {
        AddEndTag(tag);
      }
    }
    consume_(piece_);
  }

 private:
  void Cut() {
    consume_(piece_);
    const bool in_table = open_[GUMBO_TAG_TABLE] > 0;
    open_ = {};
    depth_ = 0;
    piece_.clear();
    if (!in_table) return;
    // Outside a table the parser would ignore the cells to come, and run their words together.
    for (const GumboTag tag : {GUMBO_TAG_TABLE, GUMBO_TAG_TR, GUMBO_TAG_TD}) Open(tag);
  }

  void AddSpace() {
    if (!piece_.empty() && !kHtmlSpaceBytes.Has(piece_.back())) piece_ += ' ';
  }

  // `text` holds `<` only as its first byte.
  void AddText(std::string_view text) {
    if (templates_ > 0) return;
    if (const size_t spaces = kHtmlSpaceBytes.Span(text); spaces > 0) {
      AddSpace();
      text.remove_prefix(spaces);
    } else if (text.starts_with('<')) {
      piece_ += "&lt;";
      text.remove_prefix(1);
    } else if (EndsInOpenReference()) {
      piece_ += "<!>";  // Keeps "&<b>copy" from becoming "&copy".
    }
    while (piece_.size() + text.size() > 2 * kPieceBytes && !text.empty()) {
      const size_t length = LengthBeforeCut(text);
      piece_ += text.substr(0, length);
      text.remove_prefix(length);
      Cut();
    }
    piece_ += text;
  }

  // Ends at a space if there is one, and never within a character.
  static size_t LengthBeforeCut(std::string_view text) {
    if (text.size() <= kPieceBytes) return text.size();
    const size_t space = text.substr(0, kPieceBytes).find_last_of(" \n");
    if (space != std::string_view::npos) return space + 1;
    size_t length = kPieceBytes;
    while (length > kPieceBytes - 3 && (text[length] & 0xC0) == 0x80) --length;
    return length;
  }

  bool EndsInOpenReference() const {
    constexpr ByteSet kReferenceBytes = kLetterBytes.With("0123456789#");
    constexpr size_t kLongestReference = 33;
    const size_t stop = piece_.size() - std::min(piece_.size(), kLongestReference);
    size_t at = piece_.size();
    while (at > stop && kReferenceBytes.Has(piece_[at - 1])) --at;
    return at > 0 && piece_[at - 1] == '&';
  }

  void AddVerbatim(std::string_view text, bool has_references) {
    const ByteSet special(has_references ? "<" : "<&");
    AddSpace();
    while (!text.empty()) {
      if (text[0] == '&' && !has_references) {
        AddText("&amp;");
        text.remove_prefix(1);
        continue;
      }
      const size_t length = special.FindIn(text, 1);
      AddText(text.substr(0, length));
      text.remove_prefix(length);
    }
    AddSpace();
  }

  void WriteTag(GumboTag tag, std::initializer_list<std::string_view> kept_attributes = {}) {
    piece_ += '<';
    piece_ += gumbo_normalized_tagname(tag);
    for (const std::string_view name : kept_attributes) {
      const TagScanner::Attribute* attribute = scanner_.Find(name);
      if (attribute == nullptr || attribute->source.size() > kMaxAttributeBytes) continue;
      piece_ += ' ';
      piece_ += attribute->value.empty() ? attribute->name : attribute->source;
    }
    piece_ += '>';
  }

  void Open(GumboTag tag) {
    WriteTag(tag);
    ++open_[tag];
    ++depth_;
  }

  // Browsers ignore the slash in `<script/>`, but in XHTML and SVG it counts, and heeding it loses nothing.
  std::string_view TakeRawText() { return scanner_.self_closing() ? "" : scanner_.TakeRawText(); }

  void AddStartTag(GumboTag tag) {
    switch (RoleOf(tag)) {
      case TagRole::kInline:
        return;
      case TagRole::kSeparator:
        if (!scanner_.self_closing()) CountContainer(tag, 1);
        return AddSpace();
      case TagRole::kBlock:
      case TagRole::kCell:
        if (piece_.size() > kPieceBytes || depth_ > kPieceDepth) Cut();
        if (tag != GUMBO_TAG_TABLE)
          AddSpace();  // The parser ignores some tags, such as a cell with no table.
        return Open(tag);
      case TagRole::kLineBreak:
        return WriteTag(GUMBO_TAG_BR);
      case TagRole::kAnchor:
        if (scanner_.Find("href") != nullptr) WriteTag(tag, {"href", "rel"});
        return;
      case TagRole::kMetadata:
        if (tag == GUMBO_TAG_IMG) return WriteTag(tag, {"alt"});
        return WriteTag(tag, {"href", "rel", "type", "alt", "name", "http-equiv", "content"});
      case TagRole::kFrame:
        // As an empty iframe, so that a frameset's other content and a frame's fallback are read too.
        WriteTag(GUMBO_TAG_IFRAME, {"src"});
        piece_ += "</iframe>";
        return;
      case TagRole::kTitle:
        return AddTitle(TakeRawText());
      case TagRole::kCode:
        TakeRawText();
        return;
      case TagRole::kVerbatim:
        return AddVerbatim(TakeRawText(), tag == GUMBO_TAG_TEXTAREA);
    }
  }

  void AddTitle(std::string_view title) {
    if (drawings_ > 0 || templates_ > 0) return;
    piece_.append("<title>").append(title.substr(0, kMaxTitleBytes)).append("</title>");
  }

  void AddEndTag(GumboTag tag) {
    const TagRole role = RoleOf(tag);
    if (role == TagRole::kAnchor) {
      piece_ += "</a>";
    } else if (role == TagRole::kBlock || role == TagRole::kCell) {
      if (open_[tag] > 0) {
        --open_[tag];
        --depth_;
      } else {
        AddSpace();
      }
      piece_.append("</").append(gumbo_normalized_tagname(tag)).append(">");
    } else if (role == TagRole::kSeparator || role == TagRole::kLineBreak) {
      CountContainer(tag, -1);
      AddSpace();
    }
  }

  void CountContainer(GumboTag tag, int step) {
    if (tag == GUMBO_TAG_SVG) drawings_ = std::max(0, drawings_ + step);
    if (tag == GUMBO_TAG_TEMPLATE) templates_ = std::max(0, templates_ + step);
  }

  TagScanner scanner_;
  const std::function<void(std::string_view)>& consume_;
  std::string piece_;
  std::array<int, GUMBO_TAG_LAST + 1> open_{};  // Start tags in this piece less end tags.
  int depth_ = 0;                               // The sum of open_.
  int drawings_ = 0;                            // Open svg elements, whose titles are not the page's.
  int templates_ = 0;                           // Open template elements, whose text is never shown.
};

}  // namespace

void SlimHtml(std::string_view html, const std::function<void(std::string_view piece)>& consume) {
  Slimmer(html, consume).Run();
}

}  // namespace nuthatch
