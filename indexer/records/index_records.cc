#include <fmt/core.h>

#include "base/progress.h"
#include "base/strings.h"
#include "indexer/indexer.h"
#include "indexer/records/record_fields.h"
#include "indexer/records/record_job.h"
#include "mapreduce/runner.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::indexer {
namespace {

void Declare(const shard::Schema& declared, IndexUpdate& update) {
  for (const auto& [key, kind] : declared) {
    const std::string name = FieldNameOf(key);
    const shard::FieldKind has = update.schema().emplace(name, FixedKind(name).value_or(kind)).first->second;
    if (has == kind) continue;
    throw Error(fmt::format("\"{}\" is a {} field in {}, and cannot become a {} field", name, KindName(has),
                            update.settings().directory, KindName(kind)));
  }
}

IndexReport RequireSomeRecord(RecordIndexer::Tally tally, const std::vector<std::string>& files) {
  if (tally.report.bad_lines == 0 || tally.good_lines > 0) return std::move(tally.report);
  throw Error(fmt::format("no record in {} could be indexed", Join(files, ", ")));
}

// One machine needs no shuffle to bring each line to its shard.
IndexReport IndexHere(BatchReader& reader, const std::vector<std::string>& files, IndexUpdate& update) {
  update.PlanShards(reader.total_bytes());
  IndexDraft draft = update.DraftHere();
  RecordIndexer indexer(draft, update.schema(), files, update.settings().threads);
  Progress progress("index", "bytes", reader.total_bytes());
  for (uint64_t bytes = 0;; progress.Add(std::exchange(bytes, 0))) {
    std::vector<RecordBatch> wave = reader.NextWave(bytes);
    if (wave.empty()) break;
    indexer.Add(std::move(wave));
  }
  IndexReport report = RequireSomeRecord(indexer.Finish(), files);
  update.Publish(draft, report);
  return report;
}

}  // namespace

IndexReport IndexRecords(const std::vector<std::string>& files, const shard::Schema& declared,
                         const IndexSettings& settings, const Config& config) {
  BatchReader reader(files, settings.threads, settings.batch_bytes);
  IndexUpdate update(settings, shard::kAnalyzerVersion);
  Declare(declared, update);
  if (!IsRemote(settings.directory)) return IndexHere(reader, files, update);
  Runner runner(config, settings.directory);
  const std::string staging = update.MakeScratch();
  IndexReport report = RequireSomeRecord(RunRecordJob(files, update, config, runner, staging), files);
  update.Publish(staging, report);
  return report;
}

}  // namespace nuthatch::indexer
