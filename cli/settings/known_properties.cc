#include "cli/settings/known_properties.h"

#include <algorithm>
#include <functional>
#include <string>

#include "crawler/url/wildcard.h"

namespace nuthatch {
namespace {

bool IsWholeName(std::string_view spelt) { return !spelt.ends_with('.') && !spelt.contains('{'); }

// A prefix of whole names, such as "search.", only gathers those, and admits no others.
std::vector<std::string> PropertyGlobs() {
  const std::vector<std::string_view>& whole = HonouredProperties();
  std::vector<std::string> globs;
  for (const std::string_view spelt : SpeltPropertyNames()) {
    const auto next = std::lower_bound(whole.begin(), whole.end(), spelt);
    if (IsWholeName(spelt) || (next != whole.end() && next->starts_with(spelt))) continue;
    std::string& glob = globs.emplace_back(spelt);
    std::erase(glob, '}');
    std::replace(glob.begin(), glob.end(), '{', '*');
    if (glob.ends_with('.')) glob += '*';
  }
  return globs;
}

}  // namespace

const std::vector<std::string_view>& HonouredProperties() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> spelt = SpeltPropertyNames();
    std::erase_if(spelt, std::not_fn(IsWholeName));
    std::sort(spelt.begin(), spelt.end());
    return spelt;
  }();
  return names;
}

bool IsHonoured(std::string_view property) {
  if (std::binary_search(HonouredProperties().begin(), HonouredProperties().end(), property)) return true;
  static const std::vector<std::string> globs = PropertyGlobs();
  return std::any_of(globs.begin(), globs.end(), [property](const std::string& glob) {
    return MatchesWildcards(glob, property, WildcardExtent::kWholeText);
  });
}

}  // namespace nuthatch
