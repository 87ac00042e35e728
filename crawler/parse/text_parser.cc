#include "crawler/parse/text_parser.h"

#include <algorithm>

#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

// The URL that `text` begins with, less the punctuation of the sentence around it.
std::string_view LeadingUrlInProse(std::string_view text) {
  constexpr ByteSet kEndsUrl = ByteSet(" \"<>`|").WithUnprintable();
  constexpr ByteSet kPunctuation(".,;:!?'*]}");
  std::string_view url = text.substr(0, kEndsUrl.FindIn(text));
  auto unopened = std::count(url.begin(), url.end(), ')') - std::count(url.begin(), url.end(), '(');
  while (kPunctuation.Has(url.back()) || (url.back() == ')' && unopened-- > 0)) url.remove_suffix(1);
  return url;
}

}  // namespace

Page ParsePlainText(std::string_view text) {
  Page page;
  AppendWords(text, page.text);
  if (page.text.ends_with(' ')) page.text.pop_back();

  for (size_t at = 0; (at = text.find("http", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at);
    if (!rest.starts_with("http://") && !rest.starts_with("https://")) {
      ++at;
      continue;
    }
    page.links.push_back({std::string(LeadingUrlInProse(rest)), {}});
    if (page.links.size() == kMaxPageLinks) break;
    at += page.links.back().target.size();
  }
  return page;
}

}  // namespace nuthatch
