#include "mapreduce/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/progress.h"
#include "mapreduce/embedded_runner.h"
#include "mapreduce/hadoop/hadoop_runner.h"

namespace nuthatch {
namespace {

constexpr int kMostJobStarts = 5;

// Tasks open their files by path, so after a table is replaced they would read pieces of two versions.
class InputVersions {
 public:
  explicit InputVersions(const Job& job) {
    for (const JobInput& input : job.inputs) {
      if (input.IsTable()) versions_.emplace(input.path, VersionOfTable(input.path));
    }
  }

  // The path of a table that has changed, or nothing.
  std::string Replaced() const {
    for (const auto& [table, version] : versions_) {
      if (VersionOfTable(table) != version) return table;
    }
    return {};
  }

 private:
  std::map<std::string, TableVersion> versions_;
};

}  // namespace

Runner::Runner(const Config& config, const std::string& place)
    : is_remote_(IsRemote(place)),
      embedded_(std::make_unique<EmbeddedRunner>(config)),
      hadoop_(std::make_unique<hadoop::HadoopRunner>(config)) {}

Counters Runner::Run(const Job& job, const std::string& output) {
  const std::vector<std::string> others_files = ListDirectory(output);
  for (int starts = 1;; ++starts) {
    const InputVersions inputs(job);
    try {
      Counters counters = (IsRemote(output) ? hadoop_ : embedded_)->Run(job, output);
      if (inputs.Replaced().empty()) return counters;
    } catch (const Error&) {
      if (inputs.Replaced().empty()) throw;
    }
    const std::string change = fmt::format("{} changed while {} was reading it", inputs.Replaced(), job.name);
    if (job.runs_once || starts == kMostJobStarts)
      throw Error(change + "; try again while no crawl is running");
    Log(change + "; starting again");
    for (const std::string& name : ListDirectory(output)) {
      if (!std::ranges::contains(others_files, name)) RemoveAll(JoinPath(output, name));
    }
  }
}

size_t Runner::PartitionsFor(uint64_t input_bytes) const {
  return (is_remote_ ? hadoop_ : embedded_)->PartitionsFor(input_bytes);
}

}  // namespace nuthatch
