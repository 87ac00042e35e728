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

}  // namespace

void WriteMissingSideFiles(const DraftSegment& segment, const IndexSettings& settings,
                           const std::string& directory) {
  const auto is_stems = [](const std::string& path) { return path.ends_with(shard::kStemsFormat.extension); };
  const std::vector<std::string>& paths = segment.side_files;
  // Only a reader can tell a table of another version, which is not worth a download.
  const bool needs_stems = IsRemote(segment.directory) ? std::none_of(paths.begin(), paths.end(), is_stems)
                                                       : segment.Reader().stems() == nullptr;
  const Accelerator& accelerator = TheAccelerator();
  const bool needs_accelerators = settings.accelerates && accelerator.write != nullptr &&
                                  segment.size() >= accelerator.least_documents &&
                                  std::all_of(paths.begin(), paths.end(), is_stems);
  if (!needs_stems && !needs_accelerators) return;
  CreateDirectories(directory);
  if (needs_stems) WriteStems(segment.Reader(), settings.stem_languages, directory);
  segment.ReleasePages();
  if (needs_accelerators) accelerator.write(segment.Reader(), directory);
  segment.ReleasePages();
}

}  // namespace nuthatch::indexer
