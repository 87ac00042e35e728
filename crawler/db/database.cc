#include "crawler/db/database.h"

#include <fmt/core.h>

#include "base/config.h"
#include "base/error.h"
#include "crawler/cycle/crawl_paths.h"
#include "mapreduce/partitions.h"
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
    : java_class_(RecordClassOf(kind)),
      stated_partitions_(StatedPartitions(config)),
      keeps_backup_(kind == Kind::kCrawlDb && config.Bool("db.preserve.backup", true)),
      directory_(std::move(path), force) {
  // Otherwise a second database would grow, unused, among the crawl's directories.
  const CrawlPaths crawl(directory_.Path());
  if (IsNew() && Exists(JoinPath(crawl.crawldb, kCurrent))) {
    throw Error(fmt::format("{} is a whole crawl; did you mean {}?", crawl.directory,
                            kind == Kind::kCrawlDb ? crawl.crawldb : crawl.linkdb));
  }
}

std::string Database::Table() const { return JoinPath(directory_.Path(), kCurrent); }

Job Database::NewJob(std::string name, JobInput::Kind table_kind, std::vector<JobInput> more_inputs,
                     const JobRunner& runner) const {
  Job job{.name = std::move(name), .inputs = std::move(more_inputs)};
  if (!IsNew()) job.inputs.insert(job.inputs.begin(), {table_kind, Table(), java_class_});
  uint64_t bytes = 0;
  for (const JobInput& input : job.inputs) {
    bytes += input.IsTable() ? TableBytes(input.path) : FileSize(input.path);
  }
  job.partitions = stated_partitions_.value_or(
      std::max(IsNew() ? 1 : PartFiles(Table()).size(), runner.PartitionsFor(bytes)));
  return job;
}

std::function<MapFileWriter(const ReduceTask&)> Database::PartOpener(Kind kind, const Config& config) {
  return [java_class = RecordClassOf(kind),
          compression = ChooseDbCompression(kind, config)](const ReduceTask& task) {
    return MapFileWriter(task.OutputPart(kCurrent), java_class, compression);
  };
}

void Database::Publish() {
  directory_.Publish(kCurrent);
  const std::string replaced = JoinPath(Work(), kCurrent);
  if (!keeps_backup_ || !Exists(replaced)) return;
  const std::string backup = JoinPath(directory_.Path(), "old");
  RemoveAll(backup);
  Rename(replaced, backup);
}

}  // namespace nuthatch
