#include "mapreduce/job.h"

#include "base/directory.h"

namespace nuthatch {

int64_t CounterValue(const Counters& counters, std::string_view name) {
  const auto found = counters.find(name);
  return found == counters.end() ? 0 : found->second;
}

std::string Values::Deflated() {
  std::string deflated(DeflatedAtHand());
  if (deflated.empty()) AppendCompressed(deflated, Value());
  return deflated;
}

std::string ReduceTask::OutputPart(std::string_view name) const {
  const std::string table = JoinPath(directory, name);
  CreateDirectories(table);
  return JoinPath(table, PartName(partition));
}

}  // namespace nuthatch
