#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Each gives milliseconds since 1970, or nothing if the whole text is not such a date.

namespace nuthatch::indexer {

// ISO 8601's "2024-03-01", optionally with "T10:30", seconds, a fraction and a zone. Slashes may stand for
// the dashes and a space for the T. A time without a zone is in UTC.
std::optional<int64_t> ParseIsoDate(std::string_view text);

// The forms of HTTP and mail, such as "Fri, 01 Mar 2024 10:30:00 GMT", and "20240301".
std::optional<int64_t> ParseHttpDate(std::string_view text);

}  // namespace nuthatch::indexer
