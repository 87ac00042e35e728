#include "crawler/fetch/ip_address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "base/strings.h"

namespace nuthatch {
namespace {

constexpr size_t kIpv4Offset = 12;

IpAddress MappedIpv4(const void* four_bytes) {
  IpAddress address;
  address.bytes[10] = address.bytes[11] = 0xFF;
  std::memcpy(&address.bytes[kIpv4Offset], four_bytes, 4);
  return address;
}

bool IsIpv4(const IpAddress& address) { return address == MappedIpv4(&address.bytes[kIpv4Offset]); }

}  // namespace

std::optional<IpAddress> IpAddress::Parse(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::string terminated(text);
  IpAddress address;
  if (inet_pton(AF_INET, terminated.c_str(), address.bytes.data()) == 1)
    return MappedIpv4(address.bytes.data());
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) return address;
  return std::nullopt;
}

std::optional<IpAddress> IpAddress::Of(const sockaddr& socket_address) {
  if (socket_address.sa_family == AF_INET) {
    return MappedIpv4(&reinterpret_cast<const sockaddr_in&>(socket_address).sin_addr);
  }
  if (socket_address.sa_family != AF_INET6) return std::nullopt;
  IpAddress address;
  std::memcpy(address.bytes.data(), &reinterpret_cast<const sockaddr_in6&>(socket_address).sin6_addr, 16);
  return address;
}

std::string IpAddress::ToString() const {
  char text[INET6_ADDRSTRLEN];
  if (IsIpv4(*this)) return inet_ntop(AF_INET, &bytes[kIpv4Offset], text, sizeof text);
  return std::string("[").append(inet_ntop(AF_INET6, bytes.data(), text, sizeof text)).append("]");
}

bool IpAddress::IsPrivate() const {
  static const AddressRanges nat64 = *AddressRanges::Parse("64:ff9b::/96");
  static const AddressRanges six_to_four = *AddressRanges::Parse("2002::/16");
  static const AddressRanges unicast = *AddressRanges::Parse("0.0.0.0/0 2000::/3");
  static const AddressRanges special = *AddressRanges::Parse(
      "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 "
      "192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001::/32 2001:db8::/32");
  // These two lead to the IPv4 address within them.
  if (nat64.Contains(*this)) return MappedIpv4(&bytes[kIpv4Offset]).IsPrivate();
  if (six_to_four.Contains(*this)) return MappedIpv4(&bytes[2]).IsPrivate();
  return !unicast.Contains(*this) || special.Contains(*this);
}

bool AddressRanges::Add(std::string_view word) {
  if (EqualsIgnoreCase(word, "localhost") || EqualsIgnoreCase(word, "loopback")) {
    return Add("127.0.0.0/8") && Add("::1");
  }
  if (EqualsIgnoreCase(word, "sitelocal")) {
    return Add("10.0.0.0/8") && Add("172.16.0.0/12") && Add("192.168.0.0/16") && Add("fec0::/10");
  }
  const size_t slash = word.find('/');
  const int64_t width = word.contains(':') ? 128 : 32;
  const std::optional<IpAddress> start = IpAddress::Parse(word.substr(0, slash));
  const int64_t bits =
      slash == std::string_view::npos ? width : ParseInt(word.substr(slash + 1)).value_or(-1);
  if (!start || bits < 0 || bits > width) return false;
  ranges_.push_back({*start, static_cast<size_t>(128 - width + bits)});
  return true;
}

std::optional<AddressRanges> AddressRanges::Parse(std::string_view list) {
  std::string words(list);
  std::replace_if(words.begin(), words.end(), IsAsciiSpace, ',');
  AddressRanges ranges;
  for (const std::string_view word : Split(words, ',')) {
    if (!ranges.Add(word)) return std::nullopt;
  }
  return ranges;
}

bool AddressRanges::Contains(const IpAddress& address) const {
  return std::any_of(ranges_.begin(), ranges_.end(), [&address](const Range& range) {
    const size_t whole = range.bits / 8;
    const size_t spare = range.bits % 8;
    return std::memcmp(address.bytes.data(), range.start.bytes.data(), whole) == 0 &&
           (spare == 0 || (address.bytes[whole] ^ range.start.bytes[whole]) >> (8 - spare) == 0);
  });
}

}  // namespace nuthatch
