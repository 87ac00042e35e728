#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// URLs are plain strings. Everything here is thread-safe.

namespace nuthatch {

// Parses `input` by the WHATWG URL standard and writes its serialisation, fragment included, to `out`.
// `base` is empty or a URL that this function wrote; neither it nor `input` may point into `out`.
// Returns false if the result is malformed or is not an http or https URL.
[[nodiscard]] bool ResolveUrl(std::string_view base, std::string_view input, std::string& out);

// Rewrites an absolute URL in normal form: the WHATWG serialisation less credentials, fragment, an empty
// query and the host's final dot, with escapes as AppendNormalEscapes writes them. Quick when there is
// nothing to change. Returns false, leaving `url` as it was, where ResolveUrl would.
[[nodiscard]] bool NormalizeUrl(std::string& url);

// Appends a path or query in its one spelling: escapes of letters, digits and `-._~` are decoded, other
// escapes get capital digits, and a bare `%` and every byte that may not stand in a request are escaped.
void AppendNormalEscapes(std::string_view text, std::string& out);

// The functions below expect a URL in normal form. Given any other string they return some part of it.

// "https://example.org:8443/a?b" gives "example.org". An IPv6 address keeps its brackets.
std::string_view HostOf(std::string_view url);

// "https://example.org:8443/a?b" gives "https://example.org:8443".
std::string_view OriginOf(std::string_view url);

// "https://example.org:8443/a?b" gives "/a?b".
std::string_view PathAndQueryOf(std::string_view url);

// "https://example.org:8443/a?b" gives "/a".
std::string_view PathOf(std::string_view url);

// The stated port, or else the scheme's.
uint16_t PortOf(std::string_view url);

// True if `text` begins with "http:" or "https:", in either case.
bool HasHttpScheme(std::string_view text);

}  // namespace nuthatch
