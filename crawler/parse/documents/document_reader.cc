#include "crawler/parse/documents/document_reader.h"

#include <algorithm>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
#include "crawler/parse/charset.h"
#include "crawler/parse/documents/command.h"
#include "crawler/parse/documents/markdown.h"
#include "crawler/parse/documents/office.h"
#include "crawler/parse/documents/pdf.h"
#include "crawler/parse/documents/rtf.h"
#include "crawler/parse/documents/word97.h"
#include "crawler/parse/text_parser.h"
#include "crawler/parse/worker_limits.h"

namespace nuthatch {
namespace {

constexpr int kMaxFileNesting = 8;
constexpr size_t kMaxGuessedTitleBytes = 150;

const Encoding* DefaultEncoding(const Config& config) {
  constexpr std::string_view kProperty = "parser.character.encoding.default";
  const Encoding* encoding = Encoding::Find(config.String(kProperty, "windows-1252"));
  if (encoding == nullptr) config.Reject(kProperty, "an encoding that browsers know, such as utf-8");
  return encoding;
}

// A carriage return by itself ends a line too.
void ReplaceLoneReturns(std::string& text) {
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

// What programs write when the author gave none.
bool IsMadeUpTitle(std::string_view title) {
  const std::string lower = ToLowerAscii(title);
  return lower.empty() || lower.starts_with("untitled") || lower.starts_with("microsoft word - ") ||
         lower == "powerpoint presentation" || lower == "slide 1" || lower.ends_with(".dvi") ||
         lower.ends_with(".indd") || !MediaTypeOfName(lower).empty();
}

// The first line with a letter in it, cut at a word's end.
std::string LeadingLine(std::string_view text) {
  const auto is_letter = [](char c) { return IsAsciiAlpha(c) || (c & 0x80) != 0; };
  const size_t letter = std::find_if(text.begin(), text.end(), is_letter) - text.begin();
  std::string_view line = text.substr(text.substr(0, letter).rfind('\n') + 1);
  line = line.substr(0, line.find('\n'));
  const std::string_view head = FirstBytes(line, kMaxGuessedTitleBytes);
  return AsPhrase(head.size() < line.size() ? head.substr(0, head.rfind(' ')) : head);
}

// The file that Word's Packager wrapped: sizes and flags, a label, two paths, then the bytes.
std::pair<std::string_view, std::string_view> UnwrapPackage(std::string_view stream) {
  stream = BytesAt(stream, 6, stream.size() - 6);
  const std::string_view name = stream.substr(0, stream.find('\0'));
  const size_t second_path = stream.find('\0', name.size() + 1) + 5;
  const size_t size_place = second_path + 4 + WordAt(stream, second_path);
  return {name, BytesAt(stream, size_place + 4, WordAt(stream, size_place))};
}

}  // namespace

// The reading of one document.
class DocumentReader::Reading {
 public:
  // The deadline comes a little before the worker's, which would leave no text and a vaguer reason.
  explicit Reading(const DocumentReader& reader)
      : reader_(reader),
        deadline_(reader.seconds_ > 0 ? SteadyMicros() + static_cast<int64_t>(reader.seconds_ * 0.8e6)
                                      : INT64_MAX) {}

  Page ReadByCommand(std::string_view command, const Content& content, std::string_view type) {
    const std::string output = RunParserCommand(command, content, type, deadline_);
    const bool is_html = KindOf(MediaTypeOf("", output)) == DocumentKind::kHtml;
    return ReadText(output, is_html ? DocumentKind::kHtml : DocumentKind::kPlainText, "");
  }

  Page Read(std::string_view bytes, std::string_view type, std::string_view header) {
    const DocumentKind kind = KindOf(type);
    if (kind <= DocumentKind::kMarkdown) return ReadText(bytes, kind, header);
    if (kind == DocumentKind::kPdf) return ReadPdf(bytes, deadline_, budget_);
    if (kind == DocumentKind::kRtf) return ReadRtf(bytes);
    if (kind == DocumentKind::kWord97 || CompoundFile::Begins(bytes))
      return ReadCompound(CompoundFile(bytes));
    return ReadZip(bytes, kind == DocumentKind::kOffice);
  }

 private:
  Page ReadText(std::string_view bytes, DocumentKind kind, std::string_view header) const {
    const bool is_html = kind == DocumentKind::kHtml;
    const auto [encoding, mark_bytes] = ChooseCharset(bytes, header, is_html, *reader_.default_encoding_);
    bytes.remove_prefix(mark_bytes);
    std::string converted;
    if (!is_html || encoding != &Encoding::Utf8()) bytes = converted = encoding->ToUtf8(bytes);
    if (!is_html) ReplaceLoneReturns(converted);
    Page page = is_html                           ? ParseHtml(bytes, reader_.fields_)
                : kind == DocumentKind::kMarkdown ? ReadMarkdown(bytes, reader_.fields_)
                                                  : ParsePlainText(bytes);
    page.encoding = encoding;
    return page;
  }

  Page ReadCompound(const CompoundFile& file) {
    if (file.Stream("EncryptionInfo")) throw DecodeError("an Office file that needs a password");
    return ReadWord97(file, budget_);
  }

  // What the members' names show counts for more than the label.
  Page ReadZip(std::string_view bytes, bool labelled_office) {
    bool is_ooxml = false;
    bool has_content = false;
    bool has_manifest = false;
    for (ZipCursor member(bytes, budget_); member.Next();) {
      is_ooxml |= member.name() == "[Content_Types].xml";
      has_content |= member.name() == "content.xml";
      has_manifest |= member.name() == "META-INF/manifest.xml";
    }
    if (has_content && (has_manifest || labelled_office)) return ReadOpenDocument(bytes, budget_);
    Page page = is_ooxml || labelled_office ? ReadOoxml(bytes, budget_) : Page();
    for (ZipCursor member(bytes, budget_); member.Next();) {
      const std::string& name = member.name();
      if (is_ooxml && !name.contains("/embeddings/")) continue;
      const bool is_readable =
          is_ooxml || name.ends_with(".zip") || KindOf(MediaTypeOfName(name)) != DocumentKind::kUnsupported;
      if (name.starts_with("__MACOSX/")) continue;
      if (!is_ooxml) {
        EndLine(page.text);
        AppendWords(name, page.text);
      }
      if (is_readable) AppendMember(member, page);
    }
    return page;
  }

  void AppendMember(ZipCursor& member, Page& page) {
    if (nesting_ == kMaxFileNesting) throw UnpackingError("files lie over 8 deep within it");
    ++nesting_;
    try {
      const std::string text = TextOfMember(member.name(), member.ReadAll());
      budget_.SpendText(text.size());
      EndLine(page.text);
      page.text += text;
    } catch (const DecodeError& error) {
      page.loss = std::string("a file inside it: ") + error.what();
    }
    --nesting_;
  }

  // Empty if it is no document.
  std::string TextOfMember(std::string_view name, std::string_view bytes) {
    if (CompoundFile::Begins(bytes)) {
      const CompoundFile file(bytes);
      if (file.Stream("WordDocument")) return ReadCompound(file).text;
      if (const std::optional<std::string> stream = file.Stream("\1Ole10Native")) {
        const auto [inner_name, inner] = UnwrapPackage(*stream);
        return TextOfFile(inner_name, inner);
      }
      return TextOfFile("", file.Stream("Package").value_or(file.Stream("CONTENTS").value_or("")));
    }
    return TextOfFile(name, bytes);
  }

  std::string TextOfFile(std::string_view name, std::string_view bytes) {
    const std::string type = MediaTypeOf("application/octet-stream", bytes, name);
    return type == kZipType || KindOf(type) != DocumentKind::kUnsupported ? Read(bytes, type, "").text : "";
  }

  const DocumentReader& reader_;
  int64_t deadline_;
  UnpackingBudget budget_;
  int nesting_ = 0;
};

DocumentReader::DocumentReader(const Config& config)
    : types_(config),
      fields_(ReadFieldSelectors(config)),
      default_encoding_(DefaultEncoding(config)),
      seconds_(WorkerLimits(config).seconds) {}

Page DocumentReader::Read(const Content& content) const {
  const std::string type = MediaTypeOf(content.content_type, content.body, content.url);
  if (!types_.Has(type, content.body)) throw DecodeError("no parser for " + type);
  const std::string_view command = types_.CommandFor(type);
  Reading reading(*this);
  Page page = command.empty() ? reading.Read(content.body, type, content.metadata.Get("Content-Type"))
                              : reading.ReadByCommand(command, content, type);
  if (page.media_type.empty()) page.media_type = type;
  if (KindOf(type) == DocumentKind::kHtml) return page;
  while (page.text.ends_with('\n') || page.text.ends_with(' ')) page.text.pop_back();
  if (IsMadeUpTitle(page.title))
    page.title = page.first_line.empty() ? LeadingLine(page.text) : LeadingLine(page.first_line);
  return page;
}

}  // namespace nuthatch
