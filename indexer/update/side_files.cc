#include "indexer/update/side_files.h"

#include <algorithm>

#include "base/directory.h"
#include "shard/analysis/stem_table.h"
#include "shard/lucene/terms_reader.h"
#include "shard/segment_reader.h"

namespace nuthatch::indexer {
namespace {

void WriteStems(const shard::SegmentReader& segment, std::string_view languages,
                const std::string& directory) {
  shard::StemTableBuilder stems(languages);
  for (const shard::FieldInfo& field : segment.fields()) {
    const shard::FieldTerms* terms = segment.terms().Field(field.name);
    if (terms == nullptr || !field.has_positions()) continue;
    for (shard::TermsCursor cursor(*terms); cursor.Next();) {
      // An old Lucene index may have longer ones, which no query makes.
      if (cursor.term().size() <= UINT8_MAX) stems.Add(cursor.term());
    }
  }
  const auto file = shard::CreateSideFile(directory, segment.info(), shard::kStemsFormat);
  file->WriteBytes(stems.Finish());
  file->Finish();
}

bool HasAccelerators(const shard::SegmentReader& segment, const std::string& side_directory) {
  const std::vector<std::string> names = ListDirectory(side_directory);
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return shard::SegmentOfFile(name) == segment.info().name &&
           !name.ends_with(shard::kStemsFormat.extension);
  });
}

}  // namespace

void WriteSideFiles(const shard::SegmentReader& segment, const IndexSettings& settings,
                    const std::string& directory) {
  CreateDirectories(directory);
  WriteStems(segment, settings.stem_languages, directory);
  if (settings.accelerate) settings.accelerate(segment, directory);
}

void RestoreSideFiles(const shard::SegmentReader& segment, const IndexSettings& settings,
                      const std::string& side_directory, const std::string& scratch) {
  CreateDirectories(side_directory);
  if (segment.stems() == nullptr) WriteStems(segment, settings.stem_languages, scratch);
  if (settings.accelerate && !HasAccelerators(segment, side_directory)) settings.accelerate(segment, scratch);
  for (const std::string& name : ListDirectory(scratch)) {
    SyncPath(JoinPath(scratch, name));
    Rename(JoinPath(scratch, name), JoinPath(side_directory, name));
  }
}

}  // namespace nuthatch::indexer
