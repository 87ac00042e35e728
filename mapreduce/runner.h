#pragma once

#include <memory>
#include <string>

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch {

// Runs each job where its output lies: on Hadoop for HDFS, and otherwise in this process. If a writer
// replaces one of its tables meanwhile, the job starts again. Thread-safe.
class Runner final : public JobRunner {
 public:
  // PartitionsFor answers for jobs that write where `place` is.
  Runner(const Config& config, const std::string& place);

  Counters Run(const Job& job, const std::string& output) override;
  size_t PartitionsFor(uint64_t input_bytes) const override;

 private:
  bool is_remote_;
  std::unique_ptr<JobRunner> embedded_;
  std::unique_ptr<JobRunner> hadoop_;
};

}  // namespace nuthatch
