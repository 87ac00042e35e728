#include "crawler/parse/html/head_tags.h"

#include <algorithm>

#include "base/strings.h"
#include "crawler/parse/html/references.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxAttributeBytes = 16 << 10;
constexpr size_t kMaxMetaTags = 5000;  // A journal's page has one for each author and each reference.

bool LinkElementLeadsToPage(const TagScanner& scanner) {
  constexpr std::string_view kOtherThings[] = {"stylesheet",
                                               "icon",
                                               "apple-touch-icon",
                                               "apple-touch-icon-precomposed",
                                               "apple-touch-startup-image",
                                               "mask-icon",
                                               "image_src",
                                               "manifest",
                                               "preload",
                                               "modulepreload",
                                               "preconnect",
                                               "dns-prefetch",
                                               "pingback",
                                               "webmention",
                                               "shortlink"};
  const std::string type = ToLowerAscii(AttributeOf(scanner, "type").value_or(""));
  if (type == "application/rss+xml" || type == "application/atom+xml")
    return scanner.HasWord("rel", "alternate");
  if (!type.empty() && !type.contains("html")) return false;
  return std::none_of(std::begin(kOtherThings), std::end(kOtherThings),
                      [&](std::string_view thing) { return scanner.HasWord("rel", thing); });
}

}  // namespace

std::optional<std::string> AttributeOf(const TagScanner& scanner, std::string_view name) {
  const TagScanner::Attribute* attribute = scanner.Find(name);
  if (attribute == nullptr || attribute->source.size() > kMaxAttributeBytes) return std::nullopt;
  return DecodeAttribute(attribute->value);
}

bool AddLinkTag(const TagScanner& scanner, std::string_view attribute, Page& page) {
  std::optional<std::string> target = AttributeOf(scanner, attribute);
  if (!target || scanner.HasWord("rel", "nofollow") || page.links.size() == kMaxPageLinks) return false;
  page.links.push_back({std::move(*target), {}});
  return true;
}

void ReadLinkElement(const TagScanner& scanner, Page& page) {
  if (!page.canonical && scanner.HasWord("rel", "canonical")) page.canonical = AttributeOf(scanner, "href");
  if (LinkElementLeadsToPage(scanner)) AddLinkTag(scanner, "href", page);
}

void ReadMetaElement(const TagScanner& scanner, Page& page) {
  const std::optional<std::string> content = AttributeOf(scanner, "content");
  if (!content) return;
  const std::string_view pragma = scanner.ValueOf("http-equiv");
  if (!page.refresh && EqualsIgnoreCase(pragma, "refresh")) page.refresh = content;
  if (page.language.empty() && EqualsIgnoreCase(pragma, "content-language"))
    page.language = AsPhrase(*content);
  const std::string_view naming = scanner.Find("name") != nullptr ? "name" : "property";
  std::string name = ToLowerAscii(AsPhrase(AttributeOf(scanner, naming).value_or("")));
  if (!name.empty() && page.meta_tags.size() < kMaxMetaTags * (name == "robots" ? 2 : 1)) {
    page.meta_tags.emplace_back(std::move(name), AsPhrase(*content));
  }
}

}  // namespace nuthatch
