#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "deploy/front/http.h"
#include "nuthatch/search.h"

namespace nuthatch::deploy {

// A file of deploy/web, which is inside the binary.
std::optional<std::string_view> FindAsset(std::string_view name);

// Replaces each {{name}} that has a value. The values are markup, and are not searched in turn.
std::string FillTemplate(std::string_view text, const NamedValues& values);

// The text, escaped, with each highlight between `before` and `after`.
std::string MarkedUp(const HighlightedText& marked, std::string_view before = "<mark>",
                     std::string_view after = "</mark>");

// Whether it is safe to link to: a record's URL may be "javascript:".
bool IsWebUrl(std::string_view url);

// A link around `content`, which is markup; or just that, if the URL is not safe.
std::string WebLink(std::string_view url, std::string_view content);

// A hit's first value of a field, or empty.
std::string_view FieldOf(const Hit& hit, std::string_view name);

}  // namespace nuthatch::deploy
