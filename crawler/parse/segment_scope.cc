#include "crawler/parse/segment_scope.h"

#include "base/directory.h"
#include "segment/segment_writer.h"

namespace nuthatch {

SegmentScope::SegmentScope(const std::string& segment, const Config& config)
    : path_(JoinPath(segment, kScopeFileName)), scope_(Scope::Load(segment, config)) {}

void SegmentScope::SettleSeedHost(std::string_view host, bool is_private) {
  if (!scope_.SettleSeedHost(host, is_private)) return;
  changed_ = true;
  has_unsaved_private_seed_ |= is_private;
}

bool SegmentScope::AddSeedRedirect(std::string_view from, std::string_view to) {
  if (!scope_.AddSeedRedirect(from, to)) return false;
  changed_ = true;
  // After a kill the journal gives back the redirect, but not that its seed was private.
  if (has_unsaved_private_seed_) Save();
  return true;
}

void SegmentScope::CatchUpAndSave(SegmentWriter& writer) {
  // A redirect's `linked` datum follows its source's fetch datum or signature.
  std::string source;
  writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
    if (entry.table != SegmentTable::kForCrawlFetch && entry.table != SegmentTable::kForCrawlParse) return;
    if (CrawlDatum::Peek(entry.stored).status != CrawlStatus::kLinked) {
      source = entry.url;
    } else if (entry.stored.contains(kSeedKey) && Decode<CrawlDatum>(entry.stored).metadata.Has(kSeedKey)) {
      AddSeedRedirect(source, entry.url);
    }
  });
  if (changed_) Save();
}

void SegmentScope::Save() {
  ReplaceFile(path_, scope_.Serialize());
  changed_ = has_unsaved_private_seed_ = false;
}

}  // namespace nuthatch
