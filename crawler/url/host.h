#pragma once

#include <string>
#include <string_view>

namespace nuthatch {

// Appends the WHATWG serialisation of a URL's host: a lower-case ASCII name (punycode for an international
// one), a dotted IPv4 address or a bracketed IPv6 address. Returns false if `input` is none of them.
[[nodiscard]] bool AppendHost(std::string_view input, std::string& out);

// True if AppendHost would copy `host` unchanged and it has no final dot. May say false of a rare one.
bool IsNormalHost(std::string_view host);

// True if `host`, as AppendHost wrote it, is an address rather than a name.
bool IsAddressLiteral(std::string_view host);

// The end of `host` that its owner registered, by the public suffix list: "www.example.co.uk" gives
// "example.co.uk". An address, a public suffix and a single label give themselves.
std::string_view RegisteredDomainOf(std::string_view host);

}  // namespace nuthatch
