#pragma once

#include <functional>
#include <string_view>

#include "crawler/parse/html_piece.h"

namespace nuthatch {

// Rewrites UTF-8 HTML as far less HTML with the same text, blocks, links and metadata, and hands it to
// `consume` in pieces that each parse as a document.
//
// Gumbo's time goes by the byte and its memory is up to 25 times its input, so scripts, styles, inline tags
// and idle attributes never reach it. It is also quadratic in nesting and in attributes, so a piece is
// bounded in size and depth. An ordinary page makes one piece; a cut forgets which blocks were open, and
// loses no text.
void SlimHtml(std::string_view html, const std::function<void(HtmlPiece& piece)>& consume);

}  // namespace nuthatch
