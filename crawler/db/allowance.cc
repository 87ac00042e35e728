#include "crawler/db/allowance.h"

#include <algorithm>

namespace nuthatch {

bool Allowance::LimitsHosts() const {
  return limits_.host_pages >= 0 ||
         std::any_of(hosts_.limits().begin(), hosts_.limits().end(),
                     [](const auto& entry) { return entry.second.max_pages.has_value(); });
}

void Allowance::Count(std::string_view host, int64_t pages) {
  pages_[std::string(host)] += pages;
  total_ += pages;
}

std::string_view Allowance::LimitReached(std::string_view host) const {
  if (limits_.pages >= 0 && total_ >= limits_.pages) return "-max-pages";
  const auto found = pages_.find(host);
  const int64_t pages = found == pages_.end() ? 0 : found->second;
  if (const HostSettings::Limits* own = hosts_.LimitsOf(host); own != nullptr && own->max_pages) {
    return pages >= *own->max_pages ? "max-pages in hosts.conf" : "";
  }
  return limits_.host_pages >= 0 && pages >= limits_.host_pages ? "-max-host-pages" : "";
}

}  // namespace nuthatch
