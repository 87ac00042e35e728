// The WHATWG URL parser, for http and https only. With the scheme known to be special, the standard's state
// machine comes down to cutting the input at its delimiters.

#include <algorithm>

#include "base/strings.h"
#include "crawler/url/characters.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr ByteSet kSchemeBytes = kLetterBytes.With("0123456789+-.");
constexpr ByteSet kSlashBytes("/\\");
constexpr ByteSet kPathEndBytes("?#");
constexpr ByteSet kAuthorityEndBytes = kSlashBytes.With("?#");
constexpr ByteSet kIgnoredBytes("\t\n\r");

constexpr ByteSet kEscapedInFragment = ByteSet(" \"<>`").WithUnprintable();
constexpr ByteSet kEscapedInQuery = ByteSet(" \"#<>'").WithUnprintable();
constexpr ByteSet kEscapedInPath = ByteSet(" \"#<>?^`{}").WithUnprintable();
constexpr ByteSet kEscapedInCredentials = kEscapedInPath.With("/:;=@[\\]|");

// Returns `input` less surrounding spaces and controls, and tabs and line breaks anywhere.
std::string_view WithoutIgnoredBytes(std::string_view input, std::string& storage) {
  while (!input.empty() && static_cast<unsigned char>(input.front()) <= ' ') input.remove_prefix(1);
  while (!input.empty() && static_cast<unsigned char>(input.back()) <= ' ') input.remove_suffix(1);
  if (kIgnoredBytes.FindIn(input) == input.size()) return input;
  storage = input;
  std::erase_if(storage, [](char c) { return kIgnoredBytes.Has(c); });
  return storage;
}

// The scheme that `input` begins with, colon included, or nothing.
std::string_view LeadingScheme(std::string_view input) {
  const size_t length = kSchemeBytes.Span(input);
  const bool found = length < input.size() && input[length] == ':' && kLetterBytes.Has(input[0]);
  return input.substr(0, found ? length + 1 : 0);
}

void AppendCredentials(std::string_view credentials, std::string& out) {
  const size_t start = out.size();
  const size_t colon = std::min(credentials.find(':'), credentials.size());
  AppendEscaping(credentials.substr(0, colon), kEscapedInCredentials, out);
  if (colon + 1 < credentials.size()) {
    out += ':';
    AppendEscaping(credentials.substr(colon + 1), kEscapedInCredentials, out);
  }
  if (out.size() > start) out += '@';
}

bool AppendPort(std::string_view digits, unsigned default_port, std::string& out) {
  unsigned port = 0;
  for (const char c : digits) {
    if (!kDigitBytes.Has(c)) return false;
    port = port * 10 + (c - '0');
    if (port > UINT16_MAX) return false;
  }
  if (!digits.empty() && port != default_port) out.append(":").append(std::to_string(port));
  return true;
}

bool AppendAuthority(std::string_view authority, unsigned default_port, std::string& out) {
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) {
    AppendCredentials(authority.substr(0, at), out);
    authority.remove_prefix(at + 1);
  }
  const size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  if (!AppendHost(authority.substr(0, colon), out)) return false;
  return colon == std::string_view::npos || AppendPort(authority.substr(colon + 1), default_port, out);
}

// 1 for ".", 2 for "..", however they are escaped; 0 for any other segment.
int CountDots(std::string_view segment) {
  int dots = 0;
  for (size_t i = 0; i < segment.size(); i += segment[i] == '.' ? 1 : 3) {
    if ((segment[i] != '.' && EscapedByteAt(segment, i) != '.') || ++dots > 2) return 0;
  }
  return dots;
}

// Appends a relative path to `out`, which ends in a slash and whose path begins at `root`.
void AppendSegments(std::string_view path, size_t root, std::string& out) {
  while (true) {
    const size_t length = kSlashBytes.FindIn(path);
    const bool last = length == path.size();
    const int dots = CountDots(path.substr(0, length));
    if (dots == 0) {
      AppendEscaping(path.substr(0, length), kEscapedInPath, out);
      if (!last) out += '/';
    } else if (dots == 2 && out.size() > root + 1) {
      out.resize(out.rfind('/', out.size() - 2) + 1);
    }
    if (last) return;
    path.remove_prefix(length + 1);
  }
}

void AppendQueryAndFragment(std::string_view tail, std::string& out) {
  const size_t hash = std::min(tail.find('#'), tail.size());
  AppendEscaping(tail.substr(0, hash), kEscapedInQuery, out);
  AppendEscaping(tail.substr(hash), kEscapedInFragment, out);
}

// Appends what follows the authority. `out` ends in the slash that a relative path continues from.
void AppendRest(std::string_view rest, size_t root, std::string& out) {
  const size_t path_length = kPathEndBytes.FindIn(rest);
  AppendSegments(rest.substr(0, path_length), root, out);
  AppendQueryAndFragment(rest.substr(path_length), out);
}

bool ParseAbsolute(bool secure, std::string_view input, std::string& out) {
  out = secure ? "https://" : "http://";
  input.remove_prefix(kSlashBytes.Span(input));
  const size_t length = kAuthorityEndBytes.FindIn(input);
  if (!AppendAuthority(input.substr(0, length), secure ? 443 : 80, out)) return false;
  input.remove_prefix(length);
  if (kSlashBytes.Span(input) > 0) input.remove_prefix(1);
  out += '/';
  AppendRest(input, out.size() - 1, out);
  return true;
}

void ParseRelative(std::string_view base, std::string_view input, std::string& out) {
  base = base.substr(0, base.find('#'));
  if (!input.empty() && input[0] != '#') base = base.substr(0, base.find('?'));
  if (input.empty() || kPathEndBytes.Has(input[0])) {
    out = base;
    AppendQueryAndFragment(input, out);
    return;
  }
  const size_t root = OriginOf(base).size();
  const bool from_root = kSlashBytes.Has(input[0]);
  out = base.substr(0, (from_root ? root : base.rfind('/')) + 1);
  AppendRest(input.substr(from_root ? 1 : 0), root, out);
}

}  // namespace

bool HasHttpScheme(std::string_view text) {
  return StartsWithIgnoreCase(text, "http:") || StartsWithIgnoreCase(text, "https:");
}

bool ResolveUrl(std::string_view base, std::string_view input, std::string& out) {
  std::string storage;
  input = WithoutIgnoredBytes(input, storage);
  const bool secure_base = base.starts_with("https:");

  if (const std::string_view scheme = LeadingScheme(input); !scheme.empty()) {
    if (!HasHttpScheme(scheme)) return false;
    const bool secure = scheme.size() == std::string_view("https:").size();
    input.remove_prefix(scheme.size());
    if (base.empty() || secure != secure_base) return ParseAbsolute(secure, input, out);
  }
  if (base.empty()) return false;
  if (kSlashBytes.Span(input) >= 2) return ParseAbsolute(secure_base, input, out);
  ParseRelative(base, input, out);
  return true;
}

}  // namespace nuthatch
