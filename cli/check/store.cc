#include "cli/check/store.h"

#include <algorithm>
#include <optional>

#include "base/directory.h"
#include "base/error.h"
#include "crawler/hostdb/host_datum.h"
#include "segment/layout.h"
#include "segment/records/links.h"
#include "segment/table.h"
#include "shard/manifest.h"

namespace nuthatch {
namespace {

constexpr int kStoreDepth = 2;  // CRAWL_DIR/segments/SEGMENT

// By its usual name, or else by its records.
Store::Kind KindOfDatabase(const std::string& path) {
  const std::string name = BaseName(AbsolutePath(path));
  if (name == "crawldb") return Store::Kind::kCrawlDb;
  if (name == "linkdb") return Store::Kind::kLinkDb;
  if (name == "hostdb") return Store::Kind::kHostDb;
  if (name == "exports" || Exists(JoinPath(path, "current/times"))) return Store::Kind::kExportLedger;
  try {
    const std::string java_class = SequenceReader(PartFiles(JoinPath(path, kCurrent))[0]).ValueClass();
    if (java_class == Inlinks::kJavaClass) return Store::Kind::kLinkDb;
    if (java_class == HostDatum::kJavaClass) return Store::Kind::kHostDb;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): checking it will report the same fault.
  }
  return Store::Kind::kCrawlDb;
}

std::optional<Store::Kind> KindOfStore(const std::string& path) {
  const auto has = [&path](std::string_view name) { return Exists(JoinPath(path, name)); };
  // A first run that is unfinished has shards, but also its work directory.
  if (shard::HasManifest(path) || (has("shard-0") && !has(".work"))) return Store::Kind::kIndex;
  if (has(kCrawlGenerate) || has(kCrawlFetch) || has(kParseData)) return Store::Kind::kSegment;
  if (has("outlinks/current")) return Store::Kind::kWebGraph;
  if (IsDirectory(JoinPath(path, kCurrent)) || has("old/part-r-00000")) return KindOfDatabase(path);
  return std::nullopt;
}

void CollectStores(const std::string& path, int depth, std::vector<Store>& stores) {
  if (const auto kind = KindOfStore(path)) return stores.push_back({*kind, path});
  if (depth == kStoreDepth) return;
  for (const std::string& name : ListDirectory(path)) {
    const std::string child = JoinPath(path, name);
    const bool is_ours = !name.starts_with('.') && !name.starts_with('_') && name != "lost+found";
    if (is_ours && IsDirectory(child)) CollectStores(child, depth + 1, stores);
  }
}

}  // namespace

std::vector<Store> FindStores(const std::string& path) {
  std::vector<Store> stores;
  CollectStores(path, 0, stores);
  std::stable_sort(stores.begin(), stores.end(),
                   [](const Store& a, const Store& b) { return a.kind < b.kind; });
  return stores;
}

std::vector<std::string> SegmentsBeside(const Store& store) {
  const std::string directory = JoinPath(ParentPath(store.path), "segments");
  std::vector<std::string> segments =
      IsDirectory(directory) ? ListSegments(directory) : std::vector<std::string>();
  std::erase_if(segments, [](const std::string& each) { return !IsFetched(each) || !IsParsed(each); });
  return segments;
}

}  // namespace nuthatch
