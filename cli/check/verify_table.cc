#include "cli/check/verify_table.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/parallel.h"
#include "crawler/hostdb/host_datum.h"
#include "crawler/webgraph/graph_records.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

template <typename... Records>
void DecodeIfOneOf(std::string_view java_class, std::string_view value) {
  ((java_class == Records::kJavaClass ? void(Decode<Records>(value)) : void()), ...);
}

void RequirePresent(const std::string& path) {
  if (!Exists(path)) throw CorruptError(path, 0, "it is missing");
}

void VerifyMapIndex(const std::string& data) {
  const std::string path = JoinPath(ParentPath(data), "index");
  RequirePresent(path);
  const MapFileIndex in_order(ParentPath(data));
  SequenceReader records(data);
  for (SequenceReader index(path); index.Next();) {
    records.Seek(LoadBigEndian<uint64_t>(index.Value().data()));
    // In a file of blocks, an entry leads to the block that holds its key.
    if (!records.Next() || records.Key() > index.Key()) index.Reject("an entry does not lead to its key");
  }
}

void VerifyPart(const std::string& file, std::string java_class, size_t number, size_t hashed_parts) {
  RequirePresent(file);
  if (java_class.empty()) java_class = SequenceReader(file).ValueClass();
  const bool is_map_file = BaseName(file) == "data";
  std::string last_key;
  for (PartReader part(file, java_class); part.Next(); last_key = part.Key()) {
    if (is_map_file && part.Key() < last_key) part.Reject("the keys are out of order");
    if (hashed_parts > 0 && HashPartition(part.Key(), hashed_parts) != number) {
      throw Error(fmt::format("{} has keys of another part: the table's last parts may be missing", file));
    }
    try {
      VerifyValue(java_class, part.Value());
    } catch (const DecodeError& error) {
      part.Reject(error.what());
    }
  }
  if (is_map_file) VerifyMapIndex(file);
}

}  // namespace

void NoteFlaw(const std::string& place, std::vector<Flaw>& flaws, const std::function<void()>& read) {
  try {
    read();
  } catch (const CorruptError& error) {
    flaws.push_back({place, error.what(), true});
  } catch (const Error& error) {
    flaws.push_back({place, error.what(), false});
  }
}

void VerifyValue(std::string_view java_class, std::string_view value) {
  DecodeIfOneOf<CrawlDatum, Content, ParseData, ParseText, Inlinks, HostDatum, GraphLink, GraphNode>(
      java_class, value);
}

void VerifyTable(const std::string& table, std::string_view java_class, bool is_hashed,
                 std::vector<Flaw>& flaws) {
  std::vector<std::string> files;
  NoteFlaw(table, flaws, [&] {
    RequirePresent(table);
    ListDirectory(table);
    try {
      files = PartFiles(table);
    } catch (const Error& gap) {
      throw CorruptError(table, 0, gap.what());
    }
  });
  std::vector<std::vector<Flaw>> found(files.size());
  ParallelFor(files.size(), [&](size_t i) {
    NoteFlaw(table, found[i],
             [&] { VerifyPart(files[i], std::string(java_class), i, is_hashed ? files.size() : 0); });
  });
  for (const std::vector<Flaw>& each : found) flaws.insert(flaws.end(), each.begin(), each.end());
}

}  // namespace nuthatch
