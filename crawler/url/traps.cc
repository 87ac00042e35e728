#include "crawler/url/traps.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

struct SessionName {
  std::string_view name;
  size_t min_token;  // 0 if any value will do.
};

// 26 characters are PHP's shortest usual id, and more than a database's object id has.
constexpr std::array<SessionName, 16> kSessionNames = {{{"jsessionid", 0},
                                                        {"phpsessid", 0},
                                                        {"phpsessionid", 0},
                                                        {"aspsessionid", 0},
                                                        {"asp.net_sessionid", 0},
                                                        {"bv_sessionid", 0},
                                                        {"cftoken", 0},
                                                        {"oscsid", 0},
                                                        {"zenid", 0},
                                                        {"sessionid", 16},
                                                        {"session_id", 16},
                                                        {"session-id", 16},
                                                        {"sessid", 16},
                                                        {"sess_id", 16},
                                                        {"session", 26},
                                                        {"sid", 26}}};

// A UUID or a slug, with its dashes, more often names a page, such as a session of a conference.
bool IsRandomToken(std::string_view value, size_t min_size) {
  const auto digits = static_cast<size_t>(std::count_if(value.begin(), value.end(), IsAsciiDigit));
  const auto letters = static_cast<size_t>(std::count_if(value.begin(), value.end(), IsAsciiAlpha));
  return value.size() >= min_size && digits > 0 && letters > 0 && digits + letters == value.size();
}

// In "/story?sid=…" nothing else could say which story it is.
bool IsOnlyKeyOfPage(std::string_view name, std::string_view url) {
  const std::string_view path = PathOf(url);
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return (EqualsIgnoreCase(name, "sid") || EqualsIgnoreCase(name, "session")) && path != "/" &&
         !file.starts_with("index.") && url.find_first_of("&;") == std::string_view::npos;
}

bool IsSessionId(std::string_view name, std::string_view value, std::string_view url) {
  // ASP adds eight letters to the name. ColdFusion's id is one half of a pair.
  if (name.size() == 20 && StartsWithIgnoreCase(name, "aspsessionid")) return true;
  if (EqualsIgnoreCase(name, "cfid")) return ToLowerAscii(url).contains("cftoken=");
  return std::any_of(kSessionNames.begin(), kSessionNames.end(), [&](const SessionName& known) {
    return known.name.size() == name.size() && EqualsIgnoreCase(name, known.name) &&
           (known.min_token == 0 || (IsRandomToken(value, known.min_token) && !IsOnlyKeyOfPage(name, url)));
  });
}

bool HasRunOver(std::vector<std::string_view>& pieces, size_t max_repeats) {
  if (pieces.size() <= max_repeats) return false;
  std::sort(pieces.begin(), pieces.end());
  for (size_t i = max_repeats; i < pieces.size(); ++i) {
    if (pieces[i] == pieces[i - max_repeats]) return true;
  }
  return false;
}

// How many times `piece` stands in a row at the start of `text`.
size_t RunLength(std::string_view text, std::string_view piece) {
  size_t count = 0;
  for (; text.starts_with(piece); text.remove_prefix(piece.size())) ++count;
  return count;
}

}  // namespace

void DropSessionIds(std::string& url) {
  if (!url.contains('=')) return;
  const std::string_view text = url;
  const size_t question = text.find('?');
  size_t start = std::min(text.find(';'), question);
  std::string kept(text.substr(0, start));
  bool has_query = false;
  for (size_t end = 0; start < text.size(); start = end) {
    end = std::min(text.find_first_of(start < question ? ";/?" : "&;", start + 1), text.size());
    const std::string_view parameter = text.substr(start + 1, end - start - 1);
    const size_t equals = parameter.find('=');
    if (text[start] != '/' && equals != std::string_view::npos &&
        IsSessionId(parameter.substr(0, equals), parameter.substr(equals + 1), text)) {
      continue;
    }
    kept += start >= question && !std::exchange(has_query, true) ? '?' : text[start];
    kept += parameter;
  }
  url = std::move(kept);
}

bool RepeatsSegment(std::string_view path, size_t max_repeats) {
  std::vector<std::string_view> segments;
  for (size_t start = 1; start < path.size(); start += segments.back().size() + 1) {
    segments.push_back(path.substr(start, path.find('/', start) - start));
  }
  return HasRunOver(segments, max_repeats);
}

bool RepeatsInQuery(std::string_view query, size_t max_repeats) {
  size_t questions = 0;
  size_t ampersands = 0;
  for (size_t i = 0; i < query.size(); ++i) {
    const std::string_view rest = query.substr(i + 1);
    if (query[i] == '%') {
      const size_t layers = RunLength(rest, "25");
      if (layers > max_repeats) return true;
      if (rest.substr(2 * layers).starts_with("3F")) ++questions;
    } else if (query[i] == '?') {
      ++questions;
    } else if (query[i] == '&') {
      ++ampersands;
      if (std::max(RunLength(rest, "amp;"), RunLength(rest, "amp%3B")) > max_repeats) return true;
    }
  }
  if (questions > max_repeats) return true;
  if (ampersands < max_repeats) return false;
  std::vector<std::string_view> parameters = Split(query, '&');
  if (HasRunOver(parameters, max_repeats)) return true;
  for (std::string_view& parameter : parameters) parameter = parameter.substr(0, parameter.find('='));
  return HasRunOver(parameters, 2 * max_repeats);
}

}  // namespace nuthatch
