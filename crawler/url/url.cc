#include "crawler/url/url.h"

#include <algorithm>
#include <charconv>

#include "crawler/url/characters.h"
#include "crawler/url/host.h"

namespace nuthatch {
namespace {

constexpr ByteSet kUnreservedBytes = kLetterBytes.With("0123456789-._~");
constexpr ByteSet kEscapedInNormalForm = ByteSet(" \"#%<>\\^`{|}").WithUnprintable();
constexpr ByteSet kNeedsSecondLook = kEscapedInNormalForm.With(".'");
constexpr ByteSet kOriginEndBytes("/?#");

size_t AuthorityStart(std::string_view url) {
  const size_t colon = url.find(':');
  return colon != std::string_view::npos && url.substr(colon).starts_with("://") ? colon + 3 : 0;
}

// The host and port.
std::string_view HostAndPortOf(std::string_view url) {
  const size_t start = AuthorityStart(url);
  const std::string_view authority = url.substr(start, kOriginEndBytes.FindIn(url, start) - start);
  return authority.substr(authority.rfind('@') + 1);
}

size_t HostLength(std::string_view host_and_port) {
  const size_t from = host_and_port.starts_with('[') ? host_and_port.find(']') : 0;
  return std::min(host_and_port.find(':', from), host_and_port.size());
}

bool IsNormalPort(std::string_view digits, std::string_view default_port) {
  if (digits.empty() || digits[0] == '0' || digits == default_port) return false;
  return kDigitBytes.Span(digits) == digits.size() &&
         (digits.size() < 5 || (digits.size() == 5 && digits <= "65535"));
}

bool IsNormalEscapeAt(std::string_view text, size_t at) {
  const int byte = EscapedByteAt(text, at);
  return byte >= 0 && !kUnreservedBytes.Has(static_cast<char>(byte)) && text[at + 1] < 'a' &&
         text[at + 2] < 'a';
}

// `rest` begins with a slash.
bool IsNormalPathAndQuery(std::string_view rest) {
  for (size_t i = kNeedsSecondLook.FindIn(rest); i < rest.size(); i = kNeedsSecondLook.FindIn(rest, i + 1)) {
    const bool normal = rest[i] == '.' ? rest[i - 1] != '/' : IsNormalEscapeAt(rest, i);
    if (!normal) return false;
  }
  return rest.back() != '?';
}

// Never says true of a URL that is not normal; may say false of a rare one that is.
bool IsNormalUrl(std::string_view url) {
  const bool secure = url.starts_with("https://");
  if (!secure && !url.starts_with("http://")) return false;
  url.remove_prefix(secure ? 8 : 7);
  const size_t slash = url.find('/');
  if (slash == std::string_view::npos) return false;
  const std::string_view authority = url.substr(0, slash);
  const size_t colon = authority.find(':');
  if (colon != std::string_view::npos && !IsNormalPort(authority.substr(colon + 1), secure ? "443" : "80")) {
    return false;
  }
  return IsNormalHost(authority.substr(0, colon)) && IsNormalPathAndQuery(url.substr(slash));
}

}  // namespace

void AppendNormalEscapes(std::string_view text, std::string& out) {
  while (true) {
    const size_t plain = kEscapedInNormalForm.FindIn(text);
    out.append(text.data(), plain);
    if (plain == text.size()) return;
    const int escaped = EscapedByteAt(text, plain);
    const char byte = escaped < 0 ? text[plain] : static_cast<char>(escaped);
    if (kUnreservedBytes.Has(byte)) {
      out += byte;
    } else {
      AppendPercentEscape(byte, out);
    }
    text.remove_prefix(plain + (escaped < 0 ? 1 : 3));
  }
}

bool NormalizeUrl(std::string& url) {
  const std::string_view unfragmented = std::string_view(url).substr(0, url.find('#'));
  if (IsNormalUrl(unfragmented)) {
    url.resize(unfragmented.size());
    return true;
  }
  std::string parsed;
  if (!ResolveUrl({}, url, parsed)) return false;

  const std::string_view host_and_port = HostAndPortOf(parsed);
  std::string_view host = host_and_port.substr(0, HostLength(host_and_port));
  const std::string_view port = host_and_port.substr(host.size());
  if (host.ends_with('.')) host.remove_suffix(1);
  if (host.empty() || host.ends_with('.')) return false;

  std::string_view rest = PathAndQueryOf(parsed);
  rest = rest.substr(0, rest.find('#'));
  if (rest.find('?') == rest.size() - 1) rest.remove_suffix(1);

  url.assign(parsed, 0, AuthorityStart(parsed)).append(host).append(port);
  AppendNormalEscapes(rest, url);
  return true;
}

std::string_view HostOf(std::string_view url) {
  const std::string_view host_and_port = HostAndPortOf(url);
  return host_and_port.substr(0, HostLength(host_and_port));
}

std::string_view OriginOf(std::string_view url) {
  return url.substr(0, kOriginEndBytes.FindIn(url, AuthorityStart(url)));
}

std::string_view PathAndQueryOf(std::string_view url) { return url.substr(OriginOf(url).size()); }

std::string_view PathOf(std::string_view url) {
  const std::string_view rest = PathAndQueryOf(url);
  return rest.substr(0, rest.find('?'));
}

uint16_t PortOf(std::string_view url) {
  const std::string_view host_and_port = HostAndPortOf(url);
  const size_t digits = std::min(HostLength(host_and_port) + 1, host_and_port.size());
  uint16_t port = url.starts_with("https:") ? 443 : 80;
  std::from_chars(host_and_port.data() + digits, host_and_port.data() + host_and_port.size(), port);
  return port;
}

}  // namespace nuthatch
