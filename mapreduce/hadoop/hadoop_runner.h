#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch::hadoop {

class Submitter;

// Runs jobs whose output is on HDFS as Hadoop's MapReduce jobs. Java starts with the first. Thread-safe.
class HadoopRunner final : public JobRunner {
 public:
  explicit HadoopRunner(Config config);
  ~HadoopRunner() override;

  Counters Run(const Job& job, const std::string& output) override;
  size_t PartitionsFor(uint64_t input_bytes) const override;

 private:
  std::unique_ptr<Submitter> TakeSubmitter();

  Config config_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Submitter>> idle_;
};

}  // namespace nuthatch::hadoop
