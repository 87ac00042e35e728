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
constexpr size_t kMaxReferenceBytes = 64;
constexpr size_t kMaxTitleBytes = 4 << 10;

constexpr ByteSet kHtmlSpaceBytes(" \t\n\f\r");

class Slimmer {
 public:
  Slimmer(std::string_view html, const std::function<void(HtmlPiece&)>& consume)
      : scanner_(html), consume_(consume) {}

  void Run() {
    for (auto token = scanner_.Next(); token != TagScanner::Token::kEnd; token = scanner_.Next()) {
      if (token == TagScanner::Token::kText) {
        AddText(scanner_.text());
        continue;
      }
      if (piece_.Size() > 2 * kPieceBytes) Cut();
      const GumboTag tag = gumbo_tagn_enum(scanner_.text().data(), scanner_.text().size());
      if (token == TagScanner::Token::kStartTag) {
        AddStartTag(tag);
      } else {
        AddEndTag(tag);
      }
    }
    piece_.Seal();
    consume_(piece_);
  }

 private:
  void Cut() {
    piece_.Seal();
    consume_(piece_);
    const bool in_table = open_[GUMBO_TAG_TABLE] > 0;
    open_ = {};
    depth_ = 0;
    piece_.Clear();
    if (!in_table) return;
    // Outside a table the parser would ignore the cells to come, and run their words together.
    for (const GumboTag tag : {GUMBO_TAG_TABLE, GUMBO_TAG_TR, GUMBO_TAG_TD}) Open(tag);
  }

  void AddSpace() { piece_.AddSpace(); }

  // Gumbo reads the character references, and need not see the rest.
  void AddText(std::string_view text) {
    constexpr ByteSet kReferenceBytes = kLetterBytes.With("0123456789#");
    while (!text.empty() && templates_ == 0) {
      size_t length = std::min(text.find('&'), text.size());
      if (length > 0) {
        AddLiteral(text.substr(0, length));
      } else {
        length = 1 + kReferenceBytes.Span(text.substr(1, kMaxReferenceBytes));
        if (text.substr(length).starts_with(';')) ++length;
        if (piece_.Size() > 2 * kPieceBytes) Cut();
        piece_.AddMarkup(text.substr(0, length));
      }
      text.remove_prefix(length);
    }
  }

  void AddLiteral(std::string_view text) {
    if (templates_ > 0) return;
    if (const size_t spaces = kHtmlSpaceBytes.Span(text); spaces > 0) {
      AddSpace();
      text.remove_prefix(spaces);
    }
    while (piece_.Size() + text.size() > 2 * kPieceBytes && !text.empty()) {
      const size_t length = LengthBeforeCut(text);
      piece_.AddText(text.substr(0, length));
      text.remove_prefix(length);
      Cut();
    }
    if (!text.empty()) piece_.AddText(text);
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

  void AddVerbatim(std::string_view text, bool has_references) {
    AddSpace();
    has_references ? AddText(text) : AddLiteral(text);
    AddSpace();
  }

  void WriteTag(GumboTag tag, std::initializer_list<std::string_view> kept_attributes = {}) {
    piece_.AddMarkup("<");
    piece_.AddMarkup(gumbo_normalized_tagname(tag));
    for (const std::string_view name : kept_attributes) {
      const TagScanner::Attribute* attribute = scanner_.Find(name);
      if (attribute == nullptr || attribute->source.size() > kMaxAttributeBytes) continue;
      piece_.AddMarkup(" ");
      if (attribute->value.find('&') != std::string_view::npos) {
        piece_.AddMarkup(attribute->source);
      } else {
        piece_.AddMarkup(name);
        piece_.AddMarkup("=");
        piece_.AddValue(attribute->value);
      }
    }
    piece_.AddMarkup(">");
  }

  void WriteEndTag(GumboTag tag) {
    piece_.AddMarkup("</");
    piece_.AddMarkup(gumbo_normalized_tagname(tag));
    piece_.AddMarkup(">");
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
        if (piece_.Size() > kPieceBytes || depth_ > kPieceDepth) Cut();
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
        return WriteEndTag(GUMBO_TAG_IFRAME);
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
    WriteTag(GUMBO_TAG_TITLE);
    piece_.AddMarkup(title.substr(0, kMaxTitleBytes));
    WriteEndTag(GUMBO_TAG_TITLE);
  }

  void AddEndTag(GumboTag tag) {
    const TagRole role = RoleOf(tag);
    if (role == TagRole::kAnchor) {
      WriteEndTag(tag);
    } else if (role == TagRole::kBlock || role == TagRole::kCell) {
      if (open_[tag] > 0) {
        --open_[tag];
        --depth_;
      } else {
        AddSpace();
      }
      WriteEndTag(tag);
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
  const std::function<void(HtmlPiece&)>& consume_;
  HtmlPiece piece_;
  std::array<int, GUMBO_TAG_LAST + 1> open_{};  // Start tags in this piece less end tags.
  int depth_ = 0;                               // The sum of open_.
  int drawings_ = 0;                            // Open svg elements, whose titles are not the page's.
  int templates_ = 0;                           // Open template elements, whose text is never shown.
};

}  // namespace

void SlimHtml(std::string_view html, const std::function<void(HtmlPiece& piece)>& consume) {
  Slimmer(html, consume).Run();
}

}  // namespace nuthatch
