#pragma once

#include <string>
#include <string_view>

#include "crawler/url/scope.h"

namespace nuthatch {

class SegmentWriter;

// A segment's scope, which grows as its seeds are looked up and redirect. Changing it needs the segment's
// lock.
class SegmentScope {
 public:
  SegmentScope(const std::string& segment, const Config& config);

  const Scope& Get() const { return scope_; }

  // As Scope's.
  void SettleSeedHost(std::string_view host, bool is_private);
  bool AddSeedRedirect(std::string_view from, std::string_view to);

  // Adds the seeds' redirects that are in the journal, meta refreshes among them, and writes any change.
  void CatchUpAndSave(SegmentWriter& writer);

 private:
  void Save();

  std::string path_;
  Scope scope_;
  bool changed_ = false;
  bool has_unsaved_private_seed_ = false;
};

}  // namespace nuthatch
