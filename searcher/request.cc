#include "searcher/request.h"

#include "base/strings.h"

namespace nuthatch::searcher {

std::optional<SortOrder> ParseSortOrder(std::string_view text) {
  if (text.empty() || EqualsIgnoreCase(text, "score")) return std::nullopt;
  const size_t colon = text.rfind(':');
  const std::string direction = colon == std::string_view::npos ? "" : ToLowerAscii(text.substr(colon + 1));
  if (direction != "asc" && direction != "desc") return SortOrder{std::string(text)};
  return SortOrder{std::string(text.substr(0, colon)), direction == "desc"};
}

}  // namespace nuthatch::searcher
