#include "cli/check/repair.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "cli/check/replacement.h"
#include "cli/check/salvage.h"
#include "cli/check/verify.h"
#include "cli/indexing/settings.h"
#include "crawler/db/invert.h"
#include "indexer/pages/notebook.h"
#include "mapreduce/runner.h"
#include "shard/manifest.h"

namespace nuthatch {
namespace {

void SalvageDatabase(const Store& store, std::string_view java_class) {
  const Replacement replacement(store.path);
  Salvage salvage{
      .table = JoinPath(store.path, kCurrent), .java_class = java_class, .compression = Compression::kNone};
  if (const std::string old = JoinPath(store.path, "old"); IsSoundTable(old)) salvage.spare_table = old;
  const SalvageReport report = SalvageTable(salvage, replacement.Scratch(kCurrent));
  fmt::print("Salvaged {}: kept {} records, and took {} from before the last update{}\n", salvage.table,
             WithCommas(report.kept), WithCommas(report.restored), replacement.Publish(salvage.table));
}

void RebuildLinkDb(const Store& store, const Config& config) {
  const std::vector<std::string> segments = SegmentsBeside(store);
  if (segments.empty()) return SalvageDatabase(store, Inlinks::kJavaClass);
  const Replacement replacement(store.path);
  Runner runner(config, store.path);
  const std::string linkdb = replacement.Scratch("linkdb");
  InvertLinks(linkdb, segments, {.normalize = false, .filter = false}, config, runner);
  Rename(JoinPath(linkdb, kCurrent), replacement.Scratch(kCurrent));
  fmt::print("Rebuilt {} from the segments{}\n", store.path,
             replacement.Publish(JoinPath(store.path, kCurrent)));
}

size_t ShardDirectoryCount(const std::string& index) {
  size_t count = 1;
  while (Exists(JoinPath(index, shard::ShardName(count)))) ++count;
  return count;
}

void RebuildIndex(const Store& store, const Config& config) {
  const std::string crawl = ParentPath(store.path);
  indexer::CrawlSource source{.segments = SegmentsBeside(store), .follows_filter_files = true};
  if (source.segments.empty() || (BaseName(store.path) != "index" && !indexer::HoldsPages(store.path))) {
    throw Error(fmt::format("{} is no crawl's index; move it away, and run `nutch index` again", store.path));
  }
  if (Exists(JoinPath(crawl, "crawldb"))) source.crawldb = JoinPath(crawl, "crawldb");
  if (Exists(JoinPath(crawl, "linkdb"))) source.linkdb = JoinPath(crawl, "linkdb");

  const Replacement replacement(store.path);
  // Beside the old one, so that the crawl's list of removed pages holds for it.
  const ScratchDirectory fresh(StagingPath(store.path));
  indexer::IndexSettings settings = AcceleratedIndexSettings(config, fresh.Path());
  settings.shards = ShardDirectoryCount(store.path);
  Runner runner(config, store.path);
  const indexer::IndexReport report = indexer::IndexCrawl(source, settings, config, runner);
  // What other engines have been sent says what must later be deleted from them.
  for (const std::string& name : ListDirectory(store.path)) {
    if (name.starts_with("sent-")) CopyTree(JoinPath(store.path, name), JoinPath(fresh.Path(), name));
  }
  Rename(fresh.Path(), replacement.Scratch(BaseName(store.path)));
  fmt::print("Rebuilt {} from the segments, with {} documents{}\n", store.path, WithCommas(report.documents),
             replacement.Publish(store.path));
}

void RepairIndex(const Store& store, const std::vector<Flaw>& flaws, const Config& config) {
  const std::string notebook = JoinPath(store.path, indexer::kNotebookDirectory);
  std::vector<std::string> accelerators;
  bool has_bad_notebook = false;
  std::optional<DirectoryLock> lock(std::in_place, store.path);
  for (const Flaw& flaw : flaws) {
    if (flaw.place.ends_with("removed.txt")) throw Error(fmt::format("mend {} with an editor", flaw.place));
  }
  for (const Flaw& flaw : flaws) {
    if (flaw.place.ends_with(".accel")) {
      accelerators.push_back(flaw.place);
    } else if (flaw.place.starts_with(notebook)) {
      has_bad_notebook = true;
    } else {
      return RebuildIndex(store, config);
    }
  }
  const Replacement replacement(store.path);
  if (has_bad_notebook)
    fmt::print("Dropped {}, which the next run makes anew{}\n", notebook, replacement.SetAside(notebook));
  if (accelerators.empty()) return;
  for (const std::string& file : accelerators) {
    if (Exists(file)) fmt::print("Dropped {}{}\n", file, replacement.SetAside(file));
  }
  lock.reset();
  indexer::IndexRecords({}, {}, AcceleratedIndexSettings(config, store.path), config);
  fmt::print("Rebuilt the accelerators of {}\n", store.path);
}

}  // namespace

bool NeedsSalvage(const std::string& table, const std::vector<Flaw>& flaws) {
  const auto has = [&](bool is_loss) {
    return std::any_of(flaws.begin(), flaws.end(),
                       [&](const Flaw& flaw) { return flaw.place == table && flaw.is_loss == is_loss; });
  };
  return has(true) && !has(false);
}

bool IsSoundTable(const std::string& table) {
  std::vector<Flaw> flaws;
  VerifyTable(table, "", false, flaws);
  return flaws.empty();
}

void RepairStore(const Store& store, const std::vector<Flaw>& flaws, const Config& config) {
  const auto advise = [&](std::string_view advice) {
    throw Error(fmt::format("move {} away, and {}", store.path, advice));
  };
  if (store.kind == Store::Kind::kHostDb) advise("run `nutch updatehostdb` again");
  if (store.kind == Store::Kind::kWebGraph) advise("run `nutch webgraph` and `nutch linkrank` again");
  if (store.kind == Store::Kind::kExportLedger) advise("export everything again");
  if (store.kind == Store::Kind::kIndex) return RepairIndex(store, flaws, config);

  const DirectoryLock lock(store.path);
  if (store.kind == Store::Kind::kSegment) return RepairSegment(store.path, flaws, config);
  if (store.kind == Store::Kind::kLinkDb) return RebuildLinkDb(store, config);
  if (NeedsSalvage(JoinPath(store.path, kCurrent), flaws)) SalvageDatabase(store, CrawlDatum::kJavaClass);
}

}  // namespace nuthatch
