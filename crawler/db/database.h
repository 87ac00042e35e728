#pragma once

#include <optional>
#include <string>

#include "crawler/db/locked_directory.h"
#include "mapreduce/job.h"
#include "segment/hadoop/map_file.h"

namespace nuthatch {

class Config;

// The sole right to rewrite a crawldb or a linkdb. Nothing changes before Publish.
class Database {
 public:
  enum class Kind { kCrawlDb, kLinkDb };

  // Takes the directory as LockedDirectory does.
  Database(std::string path, Kind kind, const Config& config, bool force = false);

  bool IsNew() const { return !Exists(Table()); }
  std::string Table() const;

  // A job with the present table, if there is one, as its first input, and with enough partitions for that
  // and `more_inputs`.
  Job NewJob(std::string name, JobInput::Kind table_kind, std::vector<JobInput> more_inputs,
             const JobRunner& runner) const;

  // Opens a reduce task's part of the next table.
  static std::function<MapFileWriter(const ReduceTask&)> PartOpener(Kind kind, const Config& config);

  const std::string& Work() const { return directory_.Work(); }

  // Makes the parts that PartOpener's tasks wrote the present table.
  void Publish();

 private:
  std::string_view java_class_;
  std::optional<size_t> stated_partitions_;
  bool keeps_backup_;
  LockedDirectory directory_;
};

}  // namespace nuthatch
