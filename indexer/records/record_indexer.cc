#include "indexer/records/record_indexer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/strings.h"
#include "indexer/records/record_fields.h"
#include "indexer/seal/segment_builder.h"
#include "segment/table.h"

namespace nuthatch::indexer {

constexpr uint64_t kMaxBadLinesShown = 100;
// Past this many new segments a run merges before it reads on, to bound the files that it holds open.
constexpr size_t kMaxUnsettledSegments = 200;

void BadLineLog::Add(const BadLine& line) {
  if (++count_ > kMaxBadLinesShown) return;
  const std::string& file = files_[line.place.file];
  Warn(fmt::format("{}:{}: {}", file == "-" ? "standard input" : file, line.place.line, line.cause));
}

void RequireFewFields(const shard::Schema& schema, const std::vector<std::string>& files) {
  if (schema.size() <= kMaxFields) return;
  throw Error(fmt::format("the records in {} have over {} different fields, such as \"{}\"",
                          Join(files, ", "), WithCommas(kMaxFields), schema.rbegin()->first));
}

void ExtendSchema(shard::Schema guessed, const std::vector<std::string>& files, shard::Schema& schema) {
  schema.merge(guessed);
  RequireFewFields(schema, files);
  // DocumentOf derives it.
  if (schema.contains(shard::kUrlField)) schema.emplace(shard::kHostField, shard::FieldKind::kKeyword);
}

RecordIndexer::RecordIndexer(IndexDraft& draft, shard::Schema& schema, const std::vector<std::string>& files,
                             size_t threads)
    : draft_(draft), schema_(schema), files_(files), threads_(threads), bad_lines_(files) {
  draft.Divide();
  TrackVersions();
}

void RecordIndexer::Add(std::vector<RecordBatch> wave) {
  ParallelFor(wave.size(), [&](size_t i) { wave[i].Parse(schema_); }, threads_);
  shard::Schema guessed;
  for (const RecordBatch& batch : wave) {
    for (const auto& [name, kind] : batch.guessed) AddGuess(name, kind, guessed);
  }
  ExtendSchema(std::move(guessed), files_, schema_);

  std::vector<std::vector<BatchShare>> shares(wave.size());
  ParallelFor(wave.size(), [&](size_t i) { shares[i] = IndexBatch(wave[i]); }, threads_);
  for (size_t i = 0; i < wave.size(); ++i) {
    std::vector<BadLine>& lines = wave[i].bad_lines;
    std::sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.place < b.place; });
    for (const BadLine& line : lines) bad_lines_.Add(line);
    for (size_t shard = 0; shard < versions_.size(); ++shard) Accept(shares[i][shard], versions_[shard]);
  }
  wave.clear();

  size_t unsettled = 0;
  for (const RecordVersions& versions : versions_) unsettled += versions.unsettled_segments();
  if (unsettled < kMaxUnsettledSegments) return;
  Settle();
  draft_.Merge();
  TrackVersions();
}

RecordIndexer::Tally RecordIndexer::Finish() {
  Settle();
  tally_.report.bad_lines = bad_lines_.count();
  return tally_;
}

std::vector<RecordIndexer::BatchShare> RecordIndexer::IndexBatch(RecordBatch& batch) {
  std::vector<BatchShare> shares(versions_.size());
  for (RecordBatch::Record& record : batch.records) {
    shares[HashPartition(record.values.front().text, shares.size())].records.push_back(&record);
  }
  for (size_t i = 0; i < shares.size(); ++i) IndexShare(versions_[i], shares[i], batch.bad_lines);
  return shares;
}

// A deletion is indexed as a document with only an id, which wins like any other and then dies.
void RecordIndexer::IndexShare(const RecordVersions& versions, BatchShare& share,
                               std::vector<BadLine>& bad_lines) {
  std::string directory;
  std::optional<SegmentBuilder> builder;
  for (RecordBatch::Record* record : share.records) {
    Document document;
    try {
      document = DocumentOf(std::move(record->values), schema_);
    } catch (const DecodeError& error) {
      bad_lines.push_back({record->place, error.what()});
      continue;
    }
    const int64_t fingerprint = document.Fingerprint();
    const std::optional<DocAddress> same = versions.FindUnchanged(document.values[0].text, fingerprint);
    if (same && !record->deleted) {
      share.repeats.emplace_back(*same, record->place);
      continue;
    }
    if (!builder) builder.emplace(directory = draft_.MakeScratch());
    document.AddHidden(kFingerprintField, fingerprint);
    builder->Add(document);
    share.claims.push_back({record->place, record->deleted});
  }
  if (!builder) return;
  builder->Seal();
  share.segment = DraftSegment::OpenNew(directory);
}

void RecordIndexer::Accept(BatchShare& share, RecordVersions& versions) {
  tally_.good_lines += share.repeats.size() + share.claims.size();
  tally_.report.unchanged += share.repeats.size();
  for (const RecordVersions::Claim& claim : share.claims) tally_.report.indexed += claim.deleted ? 0 : 1;
  for (const auto& [document, place] : share.repeats) versions.Repeat(document, place);
  if (share.segment) versions.Add(std::move(*share.segment), std::move(share.claims));
}

void RecordIndexer::TrackVersions() {
  for (DraftShard& segments : draft_.shards()) versions_.emplace_back(segments);
}

void RecordIndexer::Settle() {
  for (RecordVersions& versions : versions_) tally_.report.removed += versions.Settle();
  versions_.clear();
}

}  // namespace nuthatch::indexer
