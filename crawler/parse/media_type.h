#pragma once

#include <string>
#include <string_view>

namespace nuthatch {

enum class DocumentKind { kHtml, kPlainText, kUnsupported };

// How much of a body MediaTypeOf looks at.
inline constexpr size_t kSniffBytes = 512;

// The type that a Content-Type header states, in lower case and without parameters. Where the header says
// nothing useful, the type that `first_bytes` show.
std::string MediaTypeOf(std::string_view content_type, std::string_view first_bytes);

DocumentKind KindOf(std::string_view media_type);

}  // namespace nuthatch
