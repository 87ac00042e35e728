#include "indexer/page_standing.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "indexer/pages/duplicate.h"
#include "indexer/pages/notebook.h"
#include "indexer/shard_scan.h"
#include "indexer/update/draft.h"
#include "shard/id_lookup.h"
#include "shard/index_reader.h"

namespace nuthatch::indexer {
namespace {

using shard::DocState;

template <typename Record>
std::optional<Record> FindNoted(const std::string& index, std::string_view table, const std::string& url) {
  const std::string path = NotebookTable(index, table);
  if (!Exists(path)) return std::nullopt;
  std::vector<Record> records = TableLookup(path, Record::kJavaClass).Find<Record>(url);
  return records.empty() ? std::nullopt : std::optional(std::move(records[0]));
}

// A table of duplicates has no index, so it is read whole or not at all.
bool CanScan(const std::string& index, std::string_view table) {
  const std::string path = NotebookTable(index, table);
  return Exists(path) && !IsLongDownload(path, TableBytes(path));
}

std::optional<Duplicate> FindDuplicate(const std::string& index, std::string_view table,
                                       const std::string& url) {
  return CanScan(index, table) ? FindNoted<Duplicate>(index, table, url) : std::nullopt;
}

// Downloads the ledger of the id's shard, and its segments only if the notebook is out of date.
DocState StateOfRemoteId(const std::string& index, const std::string& url, std::string& shard) {
  const shard::Manifest manifest = shard::ReadManifest(index);
  const size_t number = HashPartition(url, manifest.shards.size());
  const bool is_noted = NotebookCover::ReadCurrent(index).has_value();
  const auto entry = is_noted ? FindNoted<PageEntry>(index, kEntriesTable, url) : std::nullopt;
  DocState state = DocState::kDead;
  for (const DraftSegment& segment : DraftSegment::OpenShard(index, manifest, number)) {
    const auto take = [&](shard::DocId doc) {
      if (state == DocState::kDead) state = segment.now.states.at(doc);
    };
    if (!is_noted) ForEachDocumentWithId(segment.Reader(), url, false, take);
    if (entry && entry->segment == segment.label) take(entry->doc);
  }
  if (state != DocState::kDead) shard = shard::ShardName(number);
  return state;
}

// Sets `shard` unless the result is kDead.
DocState StateOfId(const std::string& index, const std::string& url, std::string& shard) {
  if (IsRemote(index)) return StateOfRemoteId(index, url, shard);
  const shard::IndexReader reader(index);
  const std::optional<shard::FoundDocument> found = FindDocument(reader, url);
  if (!found) return DocState::kDead;
  shard = BaseName(found->shard->directory());
  return StateOf(*found->segment, found->doc);
}

}  // namespace

std::string PageStanding::Describe() const {
  switch (kind) {
    case Kind::kSearchable:
      return "indexed in " + shard;
    case Kind::kDuplicate:
      return fmt::format("hidden as a duplicate{}{}",
                         winner.empty() ? "" : fmt::format(" of {}: {}", winner, reason),
                         is_found_by_site ? "; a search of its own site, with site:, finds it" : "");
    case Kind::kRemoved:
      return fmt::format("taken down by nutch remove ({})", reason);
    case Kind::kLeftOut:
      return fmt::format("not in the index ({})", reason);
    default:
      return "not in the index";
  }
}

PageStanding FindPageStanding(const std::string& directory, const std::string& url) {
  using Kind = PageStanding::Kind;
  PageStanding standing;
  const std::string index = IndexWithin(directory);
  const DocState state = shard::HasManifest(index) ? StateOfId(index, url, standing.shard) : DocState::kDead;
  if (const auto entry = shard::Removals::Load(directory).Find(url)) {
    return {Kind::kRemoved, standing.shard, entry->Line()};
  }
  if (state == DocState::kLive) return {Kind::kSearchable, standing.shard};
  if (state == DocState::kRemoved) return {Kind::kRemoved, standing.shard, "as of the last indexing"};
  if (state == DocState::kDead) {
    const auto left_out = FindNoted<LeftOutPage>(index, kLeftOutTable, url);
    return left_out ? PageStanding{Kind::kLeftOut, {}, left_out->reason} : PageStanding();
  }
  std::optional<Duplicate> duplicate = FindDuplicate(index, kByCanonicalTable, url);
  if (!duplicate) duplicate = FindDuplicate(index, kByTextTable, url).value_or(Duplicate());
  return {Kind::kDuplicate, standing.shard, duplicate->reason, duplicate->winner,
          state == DocState::kCopy || state == DocState::kWwwCopy};
}

std::map<std::string, std::string> DuplicatesOfRemoved(const std::string& index) {
  const auto removals = shard::Removals::Load(index);
  std::map<std::string, std::string> winners;
  for (const std::string_view table : {kByCanonicalTable, kByTextTable}) {
    if (!CanScan(index, table)) continue;
    ForEachRecord<Duplicate>(NotebookTable(index, table),
                             [&](std::string_view url, const Duplicate& duplicate) {
                               if (removals.Covers(duplicate.winner) && !removals.Covers(url))
                                 winners.emplace(url, duplicate.winner);
                             });
  }
  return winners;
}

}  // namespace nuthatch::indexer
