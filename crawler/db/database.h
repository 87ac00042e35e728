#pragma once

#include <optional>
#include <string>

#include "base/directory.h"
#include "mapreduce/job.h"
#include "segment/hadoop/map_file.h"

namespace nuthatch {

class Config;

// The sole right to rewrite a crawldb or a linkdb. Nothing changes before Publish.
class Database {
 public:
  enum class Kind { kCrawlDb, kLinkDb };

  // Creates the directory if need be, and removes it again if it stays empty. Throws if another writer has
  // it, or, unless `force`, if Apache Nutch's lock file is there.
  Database(std::string path, Kind kind, const Config& config, bool force = false);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  bool IsNew() const { return !Exists(Table()); }
  std::string Table() const;

  // A job with the present table, if there is one, as its first input, and with enough partitions for that
  // and `more_inputs`.
  Job NewJob(std::string name, JobInput::Kind table_kind, std::vector<JobInput> more_inputs,
             const JobRunner& runner) const;

  // Opens a reduce task's part of the next table.
  static std::function<MapFileWriter(const ReduceTask&)> PartOpener(Kind kind, const Config& config);

  // Where jobs' outputs go. It lasts as long as this object.
  const std::string& Work();

  // Makes the parts that PartOpener's tasks wrote the present table.
  void Publish();

 private:
  std::string path_;
  std::string_view java_class_;
  size_t stated_partitions_;
  bool keeps_backup_;
  bool created_;
  std::optional<DirectoryLock> lock_;
  std::optional<ScratchDirectory> work_;
};

}  // namespace nuthatch
