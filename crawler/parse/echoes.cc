#include "crawler/parse/echoes.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "base/strings.h"
#include "crawler/parse/document_parser.h"

namespace nuthatch {
namespace {

constexpr size_t kAlikeBeforeEcho = 5;
constexpr size_t kMostPagesRemembered = 200'000;

std::string_view BeforeQuery(std::string_view url) { return url.substr(0, url.find('?')); }

std::vector<std::string_view> ParametersOf(std::string_view url) {
  return Split(url.substr(std::min(BeforeQuery(url).size() + 1, url.size())), '&');
}

// Empty for a bare value, as in "?1234".
std::string_view NameOfParameter(std::string_view parameter) {
  return parameter.substr(0, parameter.find('=') + 1);
}

size_t LikenessOf(std::string_view url, const ParsedDocument& document) {
  std::vector<std::string_view> own = ParametersOf(url);
  std::transform(own.begin(), own.end(), own.begin(), NameOfParameter);
  size_t hash = StringHash()(document.text.text);
  const auto add = [&hash](std::string_view text) { boost::hash_combine(hash, StringHash()(text)); };
  add(BeforeQuery(url));
  for (const Link& link : document.data.outlinks) {
    add(BeforeQuery(link.url));
    for (const std::string_view parameter : ParametersOf(link.url)) {
      if (!std::ranges::contains(own, NameOfParameter(parameter))) add(parameter);
    }
  }
  return hash;
}

}  // namespace

void Echoes::Damp(std::string_view url, ParsedDocument& document, ParseReport& report) {
  if (BeforeQuery(url) == url || document.data.outlinks.empty()) return;
  if (first_urls_.size() == kMostPagesRemembered) first_urls_.clear();
  std::vector<size_t>& first = first_urls_[LikenessOf(url, document)];
  const size_t hash = StringHash()(url);
  if (std::ranges::contains(first, hash)) return;
  if (first.size() < kAlikeBeforeEcho) return first.push_back(hash);
  const size_t dropped = std::erase_if(document.data.outlinks,
                                       [](const Link& link) { return BeforeQuery(link.url) != link.url; });
  if (dropped > 0) report.links_left_out.Add("on a page that only repeats others at its path", url, dropped);
}

}  // namespace nuthatch
