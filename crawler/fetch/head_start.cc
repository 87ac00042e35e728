#include "crawler/fetch/head_start.h"

#include "base/config.h"
#include "base/directory.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"
#include "segment/new_segment.h"
#include "segment/records/crawl_datum.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr std::string_view kEndedMark = ".ended";

}  // namespace

std::string BeginHeadStart(const std::string& segment, const Scope& scope) {
  WriteFile(JoinPath(segment, kEndedMark), "");
  const ScratchDirectory staged(JoinPath(ParentPath(segment), ".head-start"));
  const std::string list = JoinPath(staged.Path(), kCrawlGenerate);
  CreateDirectories(list);
  SequenceWriter(JoinPath(list, PartName(0)), CrawlDatum::kJavaClass, Compression::kNone).Close();
  WriteFile(JoinPath(staged.Path(), kScopeFileName), scope.Serialize());
  SyncTree(staged.Path());
  return PublishSegment(staged.Path(), ParentPath(segment));
}

bool HasGivenHeadStart(const std::string& segment) { return Exists(JoinPath(segment, kEndedMark)); }

void ForgetHeadStart(const std::string& segment) { RemoveAll(JoinPath(segment, kEndedMark)); }

void GiveScopeToHeadStart(const std::string& generated, const std::string& head_start) {
  Scope scope = Scope::Load(generated, Config());
  const Scope own = Scope::Load(head_start, Config());
  scope.Merge(own);
  if (const std::string text = scope.Serialize(); text != own.Serialize())
    ReplaceFile(JoinPath(head_start, kScopeFileName), text);
}

void GiveListToHeadStart(const std::string& generated, const std::string& head_start) {
  PublishTree(JoinPath(generated, kCrawlGenerate), JoinPath(head_start, kCrawlGenerate));
}

}  // namespace nuthatch
