#include "mapreduce/plan.h"

#include <algorithm>

#include "base/directory.h"

namespace nuthatch {
namespace {

// Past either limit a shuffle is cheaper than merging in place, in descriptors and memory or in rereading.
constexpr size_t kMaxOpenParts = 256;
constexpr size_t kMaxRereads = 8;

constexpr uint64_t kMinSplitBytes = 256 << 10;

std::vector<std::string> FilesOf(const JobInput& input) {
  return input.IsTable() ? PartFiles(input.path) : std::vector{input.path};
}

bool CanMergeInPlace(const Job& job, const std::vector<JobPlan::Merged>& merged, size_t threads) {
  size_t open_parts = 0;
  for (const JobPlan::Merged& each : merged) {
    if (!each.aligned && job.partitions > kMaxRereads) return false;
    open_parts += each.aligned ? 1 : each.files.size();
  }
  return open_parts * std::min(threads, job.partitions) <= kMaxOpenParts;
}

}  // namespace

JobPlan JobPlan::Make(const Job& job, const Options& options) {
  JobPlan plan;
  std::vector<std::vector<std::string>> files;
  for (const JobInput& input : job.inputs) {
    files.push_back(FilesOf(input));
    if (input.kind != JobInput::Kind::kSorted) continue;
    const bool aligned =
        files.back().size() == job.partitions && (job.partition == HashPartition || job.partitions == 1);
    plan.merged.push_back({files.size() - 1, files.back(), aligned});
  }
  plan.shuffles_sorted = !CanMergeInPlace(job, plan.merged, options.reducers_at_once);
  if (plan.shuffles_sorted) plan.merged.clear();

  std::vector<Split> whole_files;
  for (size_t input = 0; input < files.size(); ++input) {
    if (job.inputs[input].kind == JobInput::Kind::kSorted && !plan.shuffles_sorted) continue;
    for (const std::string& file : files[input]) {
      whole_files.push_back({input, file, 0, FileSize(file)});
      plan.map_bytes += whole_files.back().end;
    }
  }

  const uint64_t split_bytes =
      std::min(options.most_split_bytes, std::max(kMinSplitBytes, plan.map_bytes / options.least_splits + 1));
  for (const Split& whole : whole_files) {
    const JobInput& input = job.inputs[whole.input];
    const bool is_whole = !input.IsTable() && !(input.kind == JobInput::Kind::kLines && options.cuts_text);
    const uint64_t pieces = is_whole ? 1 : std::max<uint64_t>(1, (whole.end + split_bytes - 1) / split_bytes);
    for (uint64_t i = 0; i < pieces; ++i) {
      plan.splits.push_back({whole.input, whole.file, whole.end * i / pieces, whole.end * (i + 1) / pieces});
    }
  }
  return plan;
}

}  // namespace nuthatch
