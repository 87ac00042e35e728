#include "cli/check/verify.h"

#include <fmt/core.h>

#include "base/config.h"
#include "base/directory.h"
#include "base/error.h"
#include "crawler/db/invert.h"
#include "crawler/import/catalog.h"
#include "crawler/url/scope.h"
#include "indexer/pages/notebook.h"
#include "shard/removals.h"
#include "shard/shard_reader.h"

namespace nuthatch {
namespace {

constexpr int kMostReadings = 5;

void VerifyScope(const std::string& directory, std::vector<Flaw>& flaws) {
  const std::string file = JoinPath(directory, kScopeFileName);
  if (Exists(file)) NoteFlaw(file, flaws, [&] { Scope::Load(directory, Config()); });
}

void VerifySegment(const std::string& segment, std::vector<Flaw>& flaws) {
  for (const SegmentTableKind& kind : kSegmentTableKinds) {
    const std::string table = JoinPath(segment, kind.name);
    if (Exists(table) || (kind.is_from_parse && IsFetched(segment) && IsParsed(segment))) {
      VerifyTable(table, kind.java_class, false, flaws);
    }
  }
  VerifyScope(segment, flaws);
  for (const std::string& file : ImportMarkFiles(segment))
    NoteFlaw(file, flaws, [&] { VerifyImportMark(file); });
}

void VerifyListedFile(const std::string& path, const shard::ShardFile& listed) {
  const MappedFile file(path);
  if (shard::ContentHash(file.Bytes()) == listed.hash) return;
  if (file.Bytes().size() < listed.bytes) {
    throw CorruptError(path, file.Bytes().size(), fmt::format("it is cut short of {} bytes", listed.bytes));
  }
  shard::VerifyChecksum({file.Bytes(), path.c_str()});
  throw Error(fmt::format("{} is not the file that {} lists", path, shard::kManifestFile));
}

void VerifyShard(const std::string& directory, const shard::ShardEntry& entry, std::vector<Flaw>& flaws) {
  const size_t known = flaws.size();
  for (const shard::ShardFile& file : entry.files) {
    const std::string path = JoinPath(file.is_side ? shard::SideDirectory(directory) : directory, file.name);
    NoteFlaw(path, flaws, [&] { VerifyListedFile(path, file); });
  }
  if (flaws.size() > known) return;
  NoteFlaw(directory, flaws, [&] {
    const shard::ShardReader reader(directory, entry, {});
    if (!entry.files.empty()) return;
    for (const auto& segment : reader.segments()) segment->VerifyChecksums();
  });
}

void VerifyIndex(const std::string& index, std::vector<Flaw>& flaws) {
  NoteFlaw(index, flaws, [&] {
    for (const shard::ShardEntry& entry : shard::ReadManifest(index).shards) {
      VerifyShard(JoinPath(index, entry.name), entry, flaws);
    }
  });
  NoteFlaw(shard::Removals::FileOf(index), flaws, [&] { shard::Removals::Load(index); });
  const std::string notebook = JoinPath(index, indexer::kNotebookDirectory);
  if (!IsDirectory(notebook)) return;
  for (const std::string& name : ListDirectory(notebook)) {
    if (IsDirectory(JoinPath(notebook, name))) VerifyTable(JoinPath(notebook, name), "", false, flaws);
  }
}

std::vector<Flaw> ReadStore(const Store& store) {
  std::vector<Flaw> flaws;
  const std::string current = JoinPath(store.path, kCurrent);
  switch (store.kind) {
    case Store::Kind::kCrawlDb:
      VerifyTable(current, CrawlDatum::kJavaClass, true, flaws);
      VerifyScope(store.path, flaws);
      break;
    case Store::Kind::kLinkDb:
      VerifyTable(current, Inlinks::kJavaClass, true, flaws);
      NoteFlaw(current, flaws, [&] { VerifyLinkDbLists(store.path); });
      break;
    case Store::Kind::kSegment:
      VerifySegment(store.path, flaws);
      break;
    case Store::Kind::kIndex:
      VerifyIndex(store.path, flaws);
      break;
    case Store::Kind::kWebGraph:
      for (const char* name : {"outlinks/current", "inlinks", "nodes"}) {
        if (Exists(JoinPath(store.path, name))) VerifyTable(JoinPath(store.path, name), "", false, flaws);
      }
      break;
    case Store::Kind::kHostDb:
    case Store::Kind::kExportLedger:
      VerifyTable(current, "", false, flaws);
      break;
  }
  return flaws;
}

}  // namespace

// Files that are replaced while they are read look damaged, but not twice in the same way.
std::vector<Flaw> VerifyStore(const Store& store) {
  std::vector<Flaw> flaws = ReadStore(store);
  for (int reading = 1; reading < kMostReadings && !flaws.empty(); ++reading) {
    const std::vector<Flaw> before =
        std::exchange(flaws, Exists(store.path) ? ReadStore(store) : std::vector<Flaw>());
    if (flaws == before) break;
  }
  return flaws;
}

}  // namespace nuthatch
