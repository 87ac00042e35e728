#include "crawler/db/database.h"

#include <fmt/core.h>

#include "base/config.h"
#include "base/error.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/links.h"

namespace nuthatch {
namespace {

Compression ChooseDbCompression(Database::Kind kind, const Config& config) {
  const bool links = kind == Database::Kind::kLinkDb;
  if (!config.Bool("mapreduce.output.fileoutputformat.compress", links)) return Compression::kNone;
  constexpr std::array kTypes = {Compression::kNone, Compression::kRecord, Compression::kBlock};
  return kTypes[config.Choice("mapreduce.output.fileoutputformat.compress.type", {"NONE", "RECORD", "BLOCK"},
                              links ? 2 : 1)];
}

std::string_view RecordClassOf(Database::Kind kind) {
  return kind == Database::Kind::kCrawlDb ? CrawlDatum::kJavaClass : Inlinks::kJavaClass;
}

}  // namespace

Database::Database(std::string path, Kind kind, const Config& config, bool force)
    : path_(std::move(path)),
      java_class_(RecordClassOf(kind)),
      stated_partitions_(config.Int("mapreduce.job.reduces", 0, 1, 99'999)),
      keeps_backup_(kind == Kind::kCrawlDb && config.Bool("db.preserve.backup", true)),
      created_(!Exists(path_)) {
  CreateDirectories(path_);
  lock_.emplace(path_);
  if (const std::string mark = JoinPath(path_, ".locked"); !force && Exists(mark)) {
    throw Error(
        fmt::format("{} says that Apache Nutch is writing there; if it is not, remove that file", mark));
  }
}

Database::~Database() {
  work_.reset();
  if (IsRemote(path_)) lock_.reset();  // It lies inside.
  if (created_) RemoveIfEmpty(path_);
}

std::string Database::Table() const { return JoinPath(path_, kCurrent); }

Job Database::NewJob(std::string name, JobInput::Kind table_kind, std::vector<JobInput> more_inputs,
                     const JobRunner& runner) const {
  Job job{.name = std::move(name), .inputs = std::move(more_inputs)};
  if (!IsNew()) job.inputs.insert(job.inputs.begin(), {table_kind, Table(), java_class_});
  uint64_t bytes = 0;
  for (const JobInput& input : job.inputs) {
    bytes += input.IsTable() ? TableBytes(input.path) : FileSize(input.path);
  }
  job.partitions = stated_partitions_ > 0
                       ? stated_partitions_
                       : std::max(IsNew() ? 1 : PartFiles(Table()).size(), runner.PartitionsFor(bytes));
  return job;
}

std::function<MapFileWriter(const ReduceTask&)> Database::PartOpener(Kind kind, const Config& config) {
  return [java_class = RecordClassOf(kind),
          compression = ChooseDbCompression(kind, config)](const ReduceTask& task) {
    return MapFileWriter(task.OutputPart(kCurrent), java_class, compression);
  };
}

const std::string& Database::Work() {
  if (!work_) work_.emplace(JoinPath(path_, ".work"));
  return work_->Path();
}

void Database::Publish() {
  const std::string staged = JoinPath(Work(), kCurrent);
  PublishTree(staged, Table());
  if (!keeps_backup_ || !Exists(staged)) return;
  const std::string backup = JoinPath(path_, "old");
  RemoveAll(backup);
  Rename(staged, backup);
}

}  // namespace nuthatch
