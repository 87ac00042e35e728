#include "deploy/front/markup.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.h"
#include "base/strings.h"

namespace nuthatch::deploy {

std::optional<std::string_view> FindAsset(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> kAssets[] = {
#include <web_assets.inc>
  };
  for (const auto& [asset, text] : kAssets) {
    if (asset == name) return text;
  }
  return std::nullopt;
}

std::string FillTemplate(std::string_view text, const NamedValues& values) {
  std::string filled;
  for (size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    const std::string_view rest = text.substr(open + 2);
    const auto value = std::find_if(values.begin(), values.end(), [&](const auto& each) {
      return rest.starts_with(each.first) && rest.substr(each.first.size()).starts_with("}}");
    });
    const bool is_known = value != values.end();
    filled.append(text.substr(0, open)).append(is_known ? value->second : "{");
    text.remove_prefix(open + (is_known ? value->first.size() + 4 : 1));
  }
  return filled.append(text);
}

std::string MarkedUp(const HighlightedText& marked, std::string_view before, std::string_view after) {
  const std::string_view text = marked.text;
  std::string markup;
  size_t copied = 0;
  for (const auto& [begin, end] : marked.highlights) {
    markup.append(MarkupText(text.substr(copied, begin - copied))).append(before);
    markup.append(MarkupText(text.substr(begin, end - begin))).append(after);
    copied = end;
  }
  return markup + MarkupText(text.substr(copied));
}

bool IsWebUrl(std::string_view url) {
  return StartsWithIgnoreCase(url, "http://") || StartsWithIgnoreCase(url, "https://") ||
         url.starts_with('/');
}

std::string WebLink(std::string_view url, std::string_view content) {
  return IsWebUrl(url) ? fmt::format(R"(<a href="{}">{}</a>)", MarkupText(url), content)
                       : std::string(content);
}

std::string_view FieldOf(const Hit& hit, std::string_view name) {
  const auto found = std::find_if(hit.fields.begin(), hit.fields.end(),
                                  [&](const StoredField& field) { return field.name == name; });
  return found == hit.fields.end() ? std::string_view() : found->value;
}

}  // namespace nuthatch::deploy
