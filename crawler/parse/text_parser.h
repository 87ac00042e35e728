#pragma once

#include <string_view>

#include "crawler/parse/page.h"

namespace nuthatch {

// Reads plain text, which must be valid UTF-8. The http and https URLs in it are its links.
Page ParsePlainText(std::string_view text);

}  // namespace nuthatch
