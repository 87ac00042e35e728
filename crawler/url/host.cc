#include "crawler/url/host.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <libpsl.h>
#include <unicode/uidna.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/strings.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

constexpr ByteSet kPlainHostBytes = kDigitBytes.With("abcdefghijklmnopqrstuvwxyz-._");
constexpr ByteSet kForbiddenHostBytes = ByteSet(" #%/:<>?@[\\]^|").WithUnprintable();

// One part of an IPv4 address: decimal, octal with a leading 0, or hexadecimal with a leading 0x.
// Values too large for an address come back as 2^32.
std::optional<uint64_t> ParseIpv4Part(std::string_view part) {
  if (part.empty()) return std::nullopt;
  int radix = part[0] == '0' ? 8 : 10;
  if (part.starts_with("0x")) {
    radix = 16;
    part.remove_prefix(2);
  }
  uint64_t value = 0;
  for (const char c : part) {
    const int digit = HexDigitValue(c);
    if (digit < 0 || digit >= radix) return std::nullopt;
    value = std::min(value * radix + digit, uint64_t{1} << 32);
  }
  return value;
}

bool EndsInNumber(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  const std::string_view label = host.substr(host.rfind('.') + 1);
  if (label.empty() || !kDigitBytes.Has(label[0])) return false;
  return kDigitBytes.Span(label) == label.size() || ParseIpv4Part(label).has_value();
}

bool AppendIpv4(std::string_view host, std::string& out) {
  if (host.ends_with('.')) host.remove_suffix(1);
  uint64_t address = 0;
  for (int free_bits = 32; free_bits > 0; free_bits -= 8) {
    const size_t dot = host.find('.');
    const std::optional<uint64_t> part = ParseIpv4Part(host.substr(0, dot));
    if (!part) return false;
    if (dot == std::string_view::npos) {  // The last part fills every byte that is left.
      if (*part >> free_bits != 0) return false;
      address |= *part;
      out +=
          fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255);
      return true;
    }
    if (*part > 255) return false;
    address |= *part << (free_bits - 8);
    host.remove_prefix(dot + 1);
  }
  return false;
}

// inet_pton accepts only four plain decimal parts, which is the serialised form.
bool IsDottedQuad(std::string_view host) {
  std::array<char, INET_ADDRSTRLEN> text{};
  if (host.size() >= text.size()) return false;
  host.copy(text.data(), host.size());
  in_addr address{};
  return inet_pton(AF_INET, text.data(), &address) == 1;
}

// inet_ntop would write the tail of some addresses as IPv4, which the URL standard never does.
bool AppendIpv6(std::string_view input, std::string& out) {
  constexpr size_t kPieces = 8;
  std::array<uint16_t, kPieces> pieces{};
  if (input.contains('\0')) return false;
  if (inet_pton(AF_INET6, std::string(input).c_str(), pieces.data()) != 1) return false;

  size_t gap_start = kPieces;
  size_t gap_length = 1;
  for (size_t i = 0, zeros = 0; i < kPieces; ++i) {
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_length) {
      gap_length = zeros;
      gap_start = i + 1 - zeros;
    }
  }
  out += '[';
  for (size_t i = 0; i < kPieces; ++i) {
    if (i == gap_start) {
      out += i == 0 ? "::" : ":";
      i += gap_length - 1;
    } else {
      out += fmt::format("{:x}{}", ntohs(pieces[i]), i + 1 < kPieces ? ":" : "");
    }
  }
  out += ']';
  return true;
}

// UTS 46 with the URL standard's options. Returns an empty string for a name that is not valid.
std::string InternationalNameToAscii(std::string_view name) {
  constexpr uint32_t kTolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                  UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                  UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  constexpr size_t kMaxBytes = 1024;  // Four times what DNS can carry.
  static const UIDNA* const idna = [] {
    UErrorCode status = U_ZERO_ERROR;
    return uidna_openUTS46(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, &status);
  }();
  if (name.size() > kMaxBytes) return {};
  std::string ascii(kMaxBytes, '\0');
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  UErrorCode status = U_ZERO_ERROR;
  const int length =
      uidna_nameToASCII_UTF8(idna, name.data(), name.size(), ascii.data(), ascii.size(), &info, &status);
  ascii.resize(U_FAILURE(status) || (info.errors & ~kTolerated) != 0 ? 0 : length);
  return ascii;
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const int byte = EscapedByteAt(text, i);
    decoded += byte < 0 ? text[i] : static_cast<char>(byte);
    if (byte >= 0) i += 2;
  }
  return decoded;
}

}  // namespace

bool IsNormalHost(std::string_view host) {
  if (host.empty() || host.back() == '.' || kPlainHostBytes.Span(host) != host.size()) return false;
  return !EndsInNumber(host) || IsDottedQuad(host);
}

bool AppendHost(std::string_view input, std::string& out) {
  if (IsNormalHost(input)) {
    out += input;
    return true;
  }
  if (input.starts_with('['))
    return input.ends_with(']') && AppendIpv6(input.substr(1, input.size() - 2), out);

  std::string name = PercentDecoded(input);
  const bool ascii = std::none_of(name.begin(), name.end(), [](char c) { return (c & 0x80) != 0; });
  name = ascii ? ToLowerAscii(name) : InternationalNameToAscii(name);
  if (name.empty() || kForbiddenHostBytes.FindIn(name) != name.size()) return false;
  if (EndsInNumber(name)) return AppendIpv4(name, out);
  out += name;
  return true;
}

bool IsAddressLiteral(std::string_view host) { return host.starts_with('[') || EndsInNumber(host); }

std::string_view RegisteredDomainOf(std::string_view host) {
  if (IsAddressLiteral(host)) return host;
  const std::string name(host);
  const char* domain = psl_registrable_domain(psl_builtin(), name.c_str());
  return domain == nullptr ? host : host.substr(domain - name.c_str());
}

}  // namespace nuthatch
