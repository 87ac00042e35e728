// A stand-in is four bytes of UTF-8 that hold its run's number: F1, F2 or F3, then 6, 5 and 6 bits. The
// bit left clear in the third byte keeps it from being a noncharacter, which Gumbo would replace.

#include "crawler/parse/html_piece.h"

#include "base/strings.h"
#include "crawler/parse/encoding.h"
#include "crawler/parse/page.h"

namespace nuthatch {
namespace {

constexpr size_t kStandInBytes = 4;
constexpr unsigned kFirstLeadByte = 0xF1;

bool MayBeginStandIn(char c) { return static_cast<unsigned char>(c) >= kFirstLeadByte; }

}  // namespace

void HtmlPiece::StartRun(bool is_value) {
  const size_t number = places_.size();
  for (const size_t byte : {kFirstLeadByte + (number >> 17), 0x80 | (number >> 11 & 0x3F),
                            0x80 | (number >> 6 & 0x1F), 0x80 | (number & 0x3F)}) {
    markup_ += static_cast<char>(byte);
  }
  runs_ += ' ';
  places_.push_back({static_cast<uint32_t>(runs_.size()), is_value, false});
}

void HtmlPiece::AddText(std::string_view text) {
  if (!in_run_) StartRun(false);
  in_run_ = true;
  runs_ += text;
}

void HtmlPiece::AddSpace() {
  std::string& last = in_run_ ? runs_ : markup_;
  if (!last.empty() && !IsAsciiSpace(last.back())) last += ' ';
}

void HtmlPiece::AddValue(std::string_view value) {
  StartRun(true);
  runs_ += value;
}

void HtmlPiece::Seal() {
  if (IsValidUtf8(runs_)) return;
  std::string valid;
  for (size_t run = 0; run < places_.size(); ++run) {
    const std::string_view text = TextOf(run);
    valid += ' ';
    places_[run].start = valid.size();
    valid += ToValidUtf8(text);
  }
  runs_ = std::move(valid);
}

void HtmlPiece::Clear() {
  markup_.clear();
  runs_.clear();
  places_.clear();
  in_run_ = false;
}

size_t HtmlPiece::RunAt(std::string_view text) const {
  if (text.size() < kStandInBytes || !MayBeginStandIn(text[0]) || (text[2] & 0x20) != 0)
    return places_.size();
  const size_t number = (static_cast<unsigned char>(text[0]) - kFirstLeadByte) << 17 |
                        (text[1] & 0x3F) << 11 | (text[2] & 0x1F) << 6 | (text[3] & 0x3F);
  return std::min(number, places_.size());
}

std::string_view HtmlPiece::TextOf(size_t run) const {
  const size_t end = run + 1 < places_.size() ? places_[run + 1].start - 1 : runs_.size();
  return std::string_view(runs_).substr(places_[run].start, end - places_[run].start);
}

void HtmlPiece::AppendWordsOf(std::string_view node_text, std::string& text) {
  size_t done = 0;
  for (size_t at = 0; at < node_text.size(); ++at) {
    const size_t run = RunAt(node_text.substr(at));
    // A page can spell a stand-in as a character reference, and must not multiply its text that way.
    if (run == places_.size() || places_[run].is_value || places_[run].taken) continue;
    places_[run].taken = true;
    if (at > done) AppendWords(node_text.substr(done, at - done), text);
    AppendWords(TextOf(run), text);
    done = at + kStandInBytes;
    at = done - 1;
  }
  if (done < node_text.size()) AppendWords(node_text.substr(done), text);
}

std::string_view HtmlPiece::ValueOf(std::string_view attribute) const {
  const size_t run = attribute.size() == kStandInBytes ? RunAt(attribute) : places_.size();
  return run < places_.size() && places_[run].is_value ? TextOf(run) : attribute;
}

}  // namespace nuthatch
