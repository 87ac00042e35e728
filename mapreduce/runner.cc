#include "mapreduce/runner.h"

#include "base/file.h"
#include "mapreduce/embedded_runner.h"
#include "mapreduce/hadoop/hadoop_runner.h"

namespace nuthatch {

Runner::Runner(const Config& config, const std::string& place)
    : is_remote_(IsRemote(place)),
      embedded_(std::make_unique<EmbeddedRunner>(config)),
      hadoop_(std::make_unique<hadoop::HadoopRunner>(config)) {}

Counters Runner::Run(const Job& job, const std::string& output) {
  return (IsRemote(output) ? hadoop_ : embedded_)->Run(job, output);
}

size_t Runner::PartitionsFor(uint64_t input_bytes) const {
  return (is_remote_ ? hadoop_ : embedded_)->PartitionsFor(input_bytes);
}

}  // namespace nuthatch
