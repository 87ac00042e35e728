#pragma once

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch {

// Runs jobs in this process, on all cores. Each thread sorts within a fixed budget and spills the rest beside
// the job's output.
class EmbeddedRunner final : public JobRunner {
 public:
  struct Options {
    size_t threads;
    size_t sort_bytes;  // For each thread.

    static Options From(const Config& config);
  };

  explicit EmbeddedRunner(Options options) : options_(options) {}
  explicit EmbeddedRunner(const Config& config) : EmbeddedRunner(Options::From(config)) {}

  Counters Run(const Job& job, const std::string& output) override;
  size_t PartitionsFor(uint64_t input_bytes) const override;

 private:
  Options options_;
};

}  // namespace nuthatch
