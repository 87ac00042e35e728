#include "crawler/parse/directives.h"

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

// As opposed to an agent's name, which also comes before a colon.
bool IsDirectiveWithValue(std::string_view name) {
  return name.starts_with("max-") || name == "unavailable_after";
}

}  // namespace

bool IsOneOf(std::string_view name, const std::vector<std::string>& agents) {
  return std::any_of(agents.begin(), agents.end(),
                     [name](const std::string& agent) { return EqualsIgnoreCase(name, agent); });
}

void RobotsDirectives::Add(std::string_view list, const std::vector<std::string>& agents) {
  constexpr ByteSet kNameBytes = kLetterBytes.With("0123456789-_");
  std::string lower = ToLowerAscii(list);
  std::replace(lower.begin(), lower.end(), ';', ',');
  bool applies = true;
  for (std::string_view directive : Split(lower, ',')) {
    const std::string_view name = directive.substr(0, kNameBytes.Span(directive));
    if (directive.substr(name.size()).starts_with(':') && !IsDirectiveWithValue(name)) {
      applies = IsOneOf(name, agents);
      directive.remove_prefix(name.size() + 1);
    }
    if (!applies) continue;
    directive = Trim(directive);
    if (const size_t at = directive.find("max-snippet:"); at != std::string_view::npos) {
      nosnippet = nosnippet || Trim(directive.substr(directive.find(':', at) + 1)).starts_with('0');
    }
    for (const std::string_view word : Split(directive, ' ')) {
      const bool none = word == "none" && Trim(directive) == word;
      noindex = noindex || none || word == "noindex";
      noarchive = noarchive || word == "noarchive" || word == "nocache";
      nosnippet = nosnippet || word == "nosnippet";
      nofollow = nofollow || none || word == "nofollow";
    }
  }
}

std::optional<std::string_view> CanonicalOfLinkHeader(std::string_view header) {
  while (true) {
    const size_t open = header.find('<');
    const size_t close = header.find('>', open);
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view target = header.substr(open + 1, close - open - 1);
    header.remove_prefix(close + 1);
    for (const std::string_view parameter : Split(header.substr(0, header.find('<')), ';')) {
      const size_t equals = parameter.find('=');
      if (!EqualsIgnoreCase(Trim(parameter.substr(0, equals)), "rel")) continue;
      std::string types = ToLowerAscii(parameter.substr(equals + 1));
      std::replace_if(types.begin(), types.end(), [](char c) { return c == '"' || c == ','; }, ' ');
      for (const std::string_view type : Split(types, ' ')) {
        if (type == "canonical") return target;
      }
    }
  }
}

std::optional<Refresh> ParseRefresh(std::string_view content) {
  constexpr ByteSet kTimeBytes = kDigitBytes.With(".");
  constexpr ByteSet kSeparators(" \t\n\f\r;,");
  content = Trim(content);
  const size_t time_length = kTimeBytes.Span(content);
  Refresh refresh;
  std::from_chars(content.data(), content.data() + time_length, refresh.seconds);
  content.remove_prefix(time_length);
  if (time_length == 0 || kSeparators.Span(content) == 0) return std::nullopt;
  content.remove_prefix(kSeparators.Span(content));

  if (StartsWithIgnoreCase(content, "url") && Trim(content.substr(3)).starts_with('=')) {
    content = Trim(content.substr(content.find('=') + 1));
  }
  if (content.starts_with('"') || content.starts_with('\'')) {
    content = content.substr(1, content.find(content[0], 1) - 1);
  }
  refresh.target = content;
  return content.empty() ? std::nullopt : std::optional(refresh);
}

}  // namespace nuthatch
