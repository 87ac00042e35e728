#include "segment/segment_tables.h"

#include <fmt/core.h>

#include "base/directory.h"

namespace nuthatch {

bool SegmentTables::Has(SegmentTable table) const {
  if (table == SegmentTable::kForImportedMark) return false;
  if (table == SegmentTable::kForCrawlFetch) return fetch;
  return table == SegmentTable::kForContent ? fetch && content : parse;
}

void SegmentTables::RequireAbsent(const std::string& segment) const {
  if (fetch ? IsFetched(segment) : IsParsed(segment))
    throw Error(fmt::format("segment {} is already {}", segment, fetch ? "fetched" : "parsed"));
}

void SegmentTables::Publish(const std::string& directory, const std::string& segment) const {
  SyncTree(directory);
  for (const SegmentTableSpec& spec : kSegmentTableSpecs) {
    // Clears what a commit that was killed had published, even under other options.
    if (Has(spec.table) || fetch) RemoveAll(JoinPath(segment, spec.name));
    if (Has(spec.table)) Rename(JoinPath(directory, spec.name), JoinPath(segment, spec.name));
  }
  SyncPath(segment);
}

SegmentPartWriter::SegmentPartWriter(const std::string& directory, SegmentTable table, size_t part) {
  const SegmentTableSpec& spec = kSegmentTableSpecs.at(static_cast<size_t>(table));
  const std::string path = JoinPath(JoinPath(directory, spec.name), PartName(part));
  if (table == SegmentTable::kForCrawlParse) {
    CreateDirectories(ParentPath(path));
    unsorted_.emplace(path, spec.java_class, Compression::kBlock);
  } else {
    sorted_.emplace(path, spec.java_class,
                    PageRecords::IsCompressedByRecord(table) ? Compression::kRecord : Compression::kBlock);
  }
}

}  // namespace nuthatch
