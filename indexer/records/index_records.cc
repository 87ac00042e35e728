#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/strings.h"
#include "indexer/indexer.h"
#include "indexer/records/record_fields.h"
#include "indexer/records/record_versions.h"
#include "indexer/seal/segment_builder.h"
#include "indexer/update/index_update.h"
#include "segment/table.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::indexer {
namespace {

constexpr uint64_t kMaxBadLinesShown = 100;
// Past this many new segments a run merges before it reads on, to bound the files that it holds open.
constexpr size_t kMaxUnsettledSegments = 200;

// What one batch brings to one shard.
struct BatchShare {
  std::vector<RecordBatch::Record*> records;
  std::optional<DraftSegment> segment;
  std::vector<RecordVersions::Claim> claims;
  std::vector<std::pair<DocAddress, LinePlace>> repeats;
};

class RecordRun {
 public:
  RecordRun(const std::vector<std::string>& files, const IndexSettings& settings)
      : files_(files),
        settings_(settings),
        reader_(files, settings.threads, settings.batch_bytes),
        update_(settings, shard::kAnalyzerVersion) {}

  void Declare(const shard::Schema& declared) {
    for (const auto& [key, kind] : declared) {
      const std::string name = FieldNameOf(key);
      const shard::FieldKind has =
          update_.schema().emplace(name, FixedKind(name).value_or(kind)).first->second;
      if (has == kind) continue;
      throw Error(fmt::format("\"{}\" is a {} field in {}, and cannot become a {} field", name, KindName(has),
                              settings_.directory, KindName(kind)));
    }
  }

  IndexReport Run() {
    for (DraftShard& draft : update_.shards()) versions_.emplace_back(draft);
    Progress progress("index", "bytes", reader_.total_bytes());
    for (uint64_t bytes = 0; IndexWave(reader_.NextWave(bytes)); bytes = 0) {
      progress.Add(bytes);
      size_t unsettled = 0;
      for (const RecordVersions& versions : versions_) unsettled += versions.unsettled_segments();
      if (unsettled < kMaxUnsettledSegments) continue;
      Settle();
      update_.Merge();
      for (DraftShard& draft : update_.shards()) versions_.emplace_back(draft);
    }
    Settle();
    if (report_.bad_lines > 0 && good_lines_ == 0) {
      throw Error(fmt::format("no record in {} could be indexed", Join(files_, ", ")));
    }
    update_.Publish(report_);
    return report_;
  }

 private:
  bool IndexWave(std::vector<RecordBatch> wave) {
    ParallelFor(
        wave.size(), [&](size_t i) { wave[i].Parse(update_.schema()); }, settings_.threads);
    ExtendSchema(wave);
    std::vector<std::vector<BatchShare>> shares(wave.size());
    ParallelFor(
        wave.size(), [&](size_t i) { shares[i] = IndexBatch(wave[i]); }, settings_.threads);
    for (size_t i = 0; i < wave.size(); ++i) {
      ShowBadLines(wave[i].bad_lines);
      for (size_t shard = 0; shard < versions_.size(); ++shard) Accept(shares[i][shard], versions_[shard]);
    }
    return !wave.empty();
  }

  void ExtendSchema(const std::vector<RecordBatch>& wave) {
    shard::Schema guessed;
    for (const RecordBatch& batch : wave) {
      for (const auto& [name, kind] : batch.guessed) AddGuess(name, kind, guessed);
    }
    shard::Schema& schema = update_.schema();
    schema.merge(guessed);
    if (schema.size() > kMaxFields) {
      throw Error(fmt::format("the records in {} have over {} different fields, such as \"{}\"",
                              Join(files_, ", "), WithCommas(kMaxFields), schema.rbegin()->first));
    }
    // DocumentOf derives it.
    if (schema.contains(shard::kUrlField)) schema.emplace(shard::kHostField, shard::FieldKind::kKeyword);
  }

  std::vector<BatchShare> IndexBatch(RecordBatch& batch) {
    std::vector<BatchShare> shares(versions_.size());
    for (RecordBatch::Record& record : batch.records) {
      shares[HashPartition(record.values.front().text, shares.size())].records.push_back(&record);
    }
    for (size_t i = 0; i < shares.size(); ++i) IndexShare(versions_[i], shares[i], batch.bad_lines);
    return shares;
  }

  // A deletion is indexed as a document with only an id, which wins like any other and then dies.
  void IndexShare(const RecordVersions& versions, BatchShare& share, std::vector<BadLine>& bad_lines) {
    std::string directory;
    std::optional<SegmentBuilder> builder;
    for (RecordBatch::Record* record : share.records) {
      Document document;
      try {
        document = DocumentOf(std::move(record->values), update_.schema());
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
      if (!builder) builder.emplace(directory = update_.MakeScratch());
      document.AddHidden(kFingerprintField, fingerprint);
      builder->Add(document);
      share.claims.push_back({record->place, record->deleted});
    }
    if (!builder) return;
    builder->Seal();
    share.segment = DraftSegment::OpenNew(directory);
  }

  void Accept(BatchShare& share, RecordVersions& versions) {
    good_lines_ += share.repeats.size() + share.claims.size();
    report_.unchanged += share.repeats.size();
    for (const RecordVersions::Claim& claim : share.claims) report_.indexed += claim.deleted ? 0 : 1;
    for (const auto& [document, place] : share.repeats) versions.Repeat(document, place);
    if (share.segment) versions.Add(std::move(*share.segment), std::move(share.claims));
  }

  void ShowBadLines(std::vector<BadLine>& lines) {
    std::sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.place < b.place; });
    for (const auto& [place, cause] : lines) {
      if (++report_.bad_lines > kMaxBadLinesShown) continue;
      const std::string& file = files_[place.file];
      Warn(fmt::format("{}:{}: {}", file == "-" ? "standard input" : file, place.line, cause));
    }
  }

  void Settle() {
    for (RecordVersions& versions : versions_) report_.removed += versions.Settle();
    versions_.clear();
  }

  const std::vector<std::string>& files_;
  const IndexSettings& settings_;
  BatchReader reader_;
  IndexUpdate update_;
  std::vector<RecordVersions> versions_;  // By shard.
  uint64_t good_lines_ = 0;
  IndexReport report_;
};

}  // namespace

IndexReport IndexRecords(const std::vector<std::string>& files, const shard::Schema& declared,
                         const IndexSettings& settings) {
  RecordRun run(files, settings);
  run.Declare(declared);
  return run.Run();
}

}  // namespace nuthatch::indexer
