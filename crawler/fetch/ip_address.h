#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct sockaddr;

namespace nuthatch {

// An IPv4 address is held in its IPv4-mapped form, so that it has one value however it is written.
struct IpAddress {
  // Takes IPv6 with or without brackets.
  static std::optional<IpAddress> Parse(std::string_view text);
  static std::optional<IpAddress> Of(const sockaddr& socket_address);

  // As in a URL: IPv6 has brackets.
  std::string ToString() const;

  // True for anything that is not on the public internet: loopback, private, link-local, multicast and so on.
  bool IsPrivate() const;

  auto operator<=>(const IpAddress&) const = default;

  std::array<uint8_t, 16> bytes{};
};

class AddressRanges {
 public:
  // Reads addresses, CIDR blocks and Nutch's words `localhost`, `loopback` and `sitelocal`, separated by
  // commas or white space. Empty if one is malformed.
  static std::optional<AddressRanges> Parse(std::string_view list);

  bool Contains(const IpAddress& address) const;

 private:
  struct Range {
    IpAddress start;
    size_t bits;
  };

  bool Add(std::string_view word);

  std::vector<Range> ranges_;
};

}  // namespace nuthatch
