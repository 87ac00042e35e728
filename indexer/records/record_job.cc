#include "indexer/records/record_job.h"

#include "base/bytes.h"
#include "base/strings.h"
#include "indexer/records/record_fields.h"
#include "indexer/update/shard_tasks.h"
#include "mapreduce/recipe.h"

// A key that is only a shard's has each mapper's guesses at the kinds of fields, so they come first and every
// task has them all. Other keys go on with a line's place, and have the line.

namespace nuthatch::indexer {
namespace {

struct RecordJobOptions {
  IndexSettings index;
  shard::Schema schema;
  std::vector<std::string> files;  // For messages.
};

// Visits each number of a tally with the name of its counter.
void ForEachCount(RecordIndexer::Tally& tally, const std::function<void(const char*, uint64_t&)>& visit) {
  visit("indexed", tally.report.indexed);
  visit("unchanged", tally.report.unchanged);
  visit("removed", tally.report.removed);
  visit("duplicates", tally.report.duplicates);
  visit("bad lines", tally.report.bad_lines);
  visit("good lines", tally.good_lines);
}

void AddToCounters(RecordIndexer::Tally tally, Counters& counters) {
  ForEachCount(tally,
               [&](const char* name, uint64_t& count) { counters[name] += static_cast<int64_t>(count); });
}

class LineMapper final : public Mapper {
 public:
  LineMapper(const RecordJobOptions& options, const MapTask& task)
      : options_(options), file_(task.input), counters_(task.counters), bad_lines_(options.files) {}

  void Map(std::string_view number, std::string_view line, Emitter& out) override {
    if (Trim(line).empty()) return;
    const LinePlace place{file_, static_cast<uint64_t>(ParseInt(number).value())};
    JsonRecord record;
    try {
      record = parser_.Parse(line);
      TidyRecord(record);
    } catch (const DecodeError& error) {
      return bad_lines_.Add({place, error.what()});
    }
    GuessKinds(record, options_.schema, guessed_);
    RequireFewFields(guessed_, options_.files);
    std::string key = ShardKey(HashPartition(record.front().text, *options_.index.shards));
    AppendBigEndian(key, place.file);
    AppendBigEndian(key, place.line);
    out.Emit(key, line);
  }

  void Finish(Emitter& out) override {
    AddToCounters({.report = {.bad_lines = bad_lines_.count()}}, counters_);
    if (guessed_.empty()) return;
    const std::string guesses = Pack(guessed_);
    for (size_t shard = 0; shard < *options_.index.shards; ++shard) out.Emit(ShardKey(shard), guesses);
  }

 private:
  const RecordJobOptions& options_;
  uint32_t file_;
  Counters& counters_;
  BadLineLog bad_lines_;
  JsonRecordParser parser_;
  shard::Schema guessed_;
};

class LineReducer final : public Reducer {
 public:
  LineReducer(const RecordJobOptions& options, const shard::Manifest& published, const ReduceTask& task)
      : options_(options),
        task_(task),
        schema_(options.schema),
        draft_(DraftOfTask(options.index, published, task)),
        indexer_(draft_, schema_, options.files, 1) {}

  void Reduce(std::string_view key, Values& values) override {
    if (key.size() == kShardKeyBytes) return TakeGuesses(values);
    values.Next();
    const char* place = key.data() + kShardKeyBytes;
    wave_[0].AddLine({LoadBigEndian<uint32_t>(place), LoadBigEndian<uint64_t>(place + sizeof(uint32_t))},
                     values.Value());
    if (wave_[0].weight >= options_.index.batch_bytes) IndexBatch();
  }

  void Finish() override {
    IndexBatch();
    RecordIndexer::Tally tally = indexer_.Finish();
    tally.report.duplicates = draft_.Stage(task_.directory);
    AddToCounters(std::move(tally), task_.counters);
    CountNewFields(options_.schema, schema_, task_.counters);
  }

 private:
  void TakeGuesses(Values& values) {
    shard::Schema guessed;
    while (values.Next()) {
      for (const auto& [name, kind] : Unpack<shard::Schema>(values.Value())) AddGuess(name, kind, guessed);
      RequireFewFields(guessed, options_.files);
    }
    ExtendSchema(std::move(guessed), options_.files, schema_);
  }

  void IndexBatch() { indexer_.Add(std::exchange(wave_, std::vector<RecordBatch>(1))); }

  const RecordJobOptions& options_;
  ReduceTask task_;
  shard::Schema schema_;
  IndexDraft draft_;
  RecordIndexer indexer_;
  std::vector<RecordBatch> wave_ = std::vector<RecordBatch>(1);
};

void DefineRecords(Job& job, const Config&, const RecordJobOptions& options) {
  const shard::Manifest& published = job.Keep(PublishedManifest(options.index.directory));
  job.make_mapper = [&](const MapTask& task) { return std::make_unique<LineMapper>(options, task); };
  job.partition = PartitionByShardKey;
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<LineReducer>(options, published, task);
  };
}

// Tasks cannot share a pipe, so its lines are saved first.
std::string SaveLines(const std::string& pipe, std::string path) {
  OutputFile out(path);
  LineReader lines(pipe);
  for (std::string_view line; lines.Next(line);) {
    out.Write(line);
    out.Write("\n");
  }
  out.Close();
  return path;
}

}  // namespace

RecordIndexer::Tally RunRecordJob(const std::vector<std::string>& files, IndexUpdate& update,
                                  const Config& config, JobRunner& runner, const std::string& staging) {
  Job job{.name = "index, records"};
  uint64_t bytes = 0;
  for (const std::string& file : files) {
    std::string path = SizeOfLines(file) ? file : SaveLines(file, JoinPath(update.MakeScratch(), "lines"));
    bytes += FileSize(path);
    job.inputs.push_back({JobInput::Kind::kLines, std::move(path)});
  }
  update.PlanShards(bytes);
  job.partitions = update.shards();
  SetTasks<DefineRecords>(job, config,
                          RecordJobOptions{SettingsForShardTasks(update), update.schema(), files});
  Counters counters = runner.Run(job, staging);

  for (const auto& [name, kind] : TakeNewFields(counters)) update.schema().emplace(name, kind);
  RecordIndexer::Tally tally;
  ForEachCount(tally, [&](const char* name, uint64_t& count) { count = CounterValue(counters, name); });
  return tally;
}

}  // namespace nuthatch::indexer
