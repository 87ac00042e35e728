#include "mapreduce/hadoop/hadoop_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <random>
#include <set>

#include "base/pack.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/strings.h"
#include "mapreduce/hadoop/job_request.h"
#include "mapreduce/partitions.h"

namespace nuthatch::hadoop {
namespace {

constexpr uint64_t kPartitionBytes = 512 << 20;
constexpr size_t kRequestsAtOnce = 8;
constexpr size_t kMostCountersShown = 12;
constexpr size_t kMostMessagesShown = 200;
constexpr std::string_view kJobPrefix = ".job-";

// Moves a tree's entries into another, joining the directories that both have.
void MoveEntries(const std::string& from, const std::string& to) {
  const std::vector<std::string> names = ListDirectory(from);
  ParallelFor(
      names.size(),
      [&](size_t i) {
        const std::string source = JoinPath(from, names[i]);
        const std::string target = JoinPath(to, names[i]);
        if (!RenameUnlessTaken(source, target)) MoveEntries(source, target);
      },
      kRequestsAtOnce);
}

// One job, from the driver's side. It works in a directory with a name of its own, so that nothing of a
// killed driver's job can get into the output.
class JobOnHadoop {
 public:
  JobOnHadoop(Job job, std::string output)
      : job_(std::move(job)),
        output_(std::move(output)),
        work_(JoinPath(output_, fmt::format("{}{:08x}", kJobPrefix, std::random_device()()))) {
    for (size_t i = 0; i < job_.inputs.size(); ++i) {
      std::string& path = job_.inputs[i].path;
      if (IsRemote(path)) continue;
      std::string name = BaseName(path);
      std::replace(name.begin(), name.end(), ':', '-');  // HDFS has no such names.
      const std::string copy = JoinPath(work_.Path(), fmt::format("input-{}/{}", i, name));
      CopyTree(path, copy);
      originals_[copy] = std::exchange(path, copy);
    }
    description_ = Describe(job_);
  }

  // Returns the submitter's last frame.
  Frame Submit(Submitter& submitter, const Config& config) {
    const double maps = static_cast<double>(description_.task_starts.size() - 1);
    const auto reducers = static_cast<double>(job_.partitions);
    Progress progress(job_.name, "%", 100);
    uint64_t shown = 0;
    return submitter.Run(
        MakeRequest(job_, description_, config, results_, AbsolutePath(output_)), [&](const Frame& news) {
          if (news.tag == 'U') Log(fmt::format("{}: {}", job_.name, news.bytes));
          if (news.tag == 'W') Warn(WithOriginalNames(news.bytes));
          if (news.tag != 'P') return;
          const std::vector<std::string_view> shares = Split(news.bytes, ' ');
          const double mapped = ParseDouble(shares.at(0)).value_or(0);
          const double reduced = maps == 0 ? mapped : ParseDouble(shares.at(1)).value_or(0);
          const auto percent =
              static_cast<uint64_t>(100 * (mapped * maps + reduced * reducers) / (maps + reducers));
          progress.Add(percent > shown ? percent - std::exchange(shown, percent) : 0);
        });
  }

  Counters Finish(const Frame& ending) {
    if (ending.tag == 'E')
      throw Error(fmt::format("{} failed: {}", job_.name, WithOriginalNames(ending.bytes)));
    const TaskReport total = AddUpReports();
    MoveEntries(results_, output_);
    for (const std::string& name : ListDirectory(output_)) {
      if (name.starts_with(kJobPrefix)) RemoveAll(JoinPath(output_, name));
    }

    for (const std::string& message : total.messages) Log(WithOriginalNames(message));
    std::string line =
        fmt::format("{}: {} in {} + {} tasks; native CPU {}, peak {}; shuffled {}", job_.name,
                    HumanDuration(stopwatch_.Seconds()), description_.task_starts.size() - 1, job_.partitions,
                    HumanDuration(static_cast<double>(total.cpu_millis) / 1000), HumanBytes(total.peak_bytes),
                    HumanBytes(ParseInt(ending.bytes).value_or(0)));
    size_t count = 0;
    for (const auto& [name, value] : total.counters) {
      if (++count <= kMostCountersShown)
        line += fmt::format("{} {} {}", count == 1 ? ";" : ",", name, WithCommas(value));
    }
    Log(line);
    return total.counters;
  }

 private:
  TaskReport AddUpReports() const {
    const std::string directory = JoinPath(results_, kReportsDirectory);
    const std::vector<std::string> names = ListDirectory(directory);
    if (names.size() != description_.task_starts.size() - 1 + job_.partitions)
      throw Error(fmt::format("{} failed: Hadoop did not keep every task's output", job_.name));
    std::vector<TaskReport> reports(names.size());
    ParallelFor(
        names.size(),
        [&](size_t i) { reports[i] = Unpack<TaskReport>(ReadFile(JoinPath(directory, names[i]))); },
        kRequestsAtOnce);
    RemoveAll(directory);

    TaskReport total{};
    std::set<std::string> seen;
    for (const TaskReport& report : reports) {
      for (const auto& [name, value] : report.counters) total.counters[name] += value;
      for (const std::string& message : report.messages) {
        if (seen.size() < kMostMessagesShown && seen.insert(message).second)
          total.messages.push_back(message);
      }
      total.cpu_millis += report.cpu_millis;
      total.peak_bytes = std::max(total.peak_bytes, report.peak_bytes);
    }
    return total;
  }

  std::string WithOriginalNames(std::string message) const {
    for (const auto& [copy, original] : originals_) {
      if (const size_t at = message.find(copy); at != std::string::npos)
        message.replace(at, copy.size(), original);
    }
    return message;
  }

  Job job_;
  std::string output_;
  ScratchDirectory work_;
  std::string results_ = JoinPath(work_.Path(), "results");
  std::map<std::string, std::string> originals_;  // Of the local inputs, by their copies on HDFS.
  JobDescription description_;
  Stopwatch stopwatch_;
};

}  // namespace

HadoopRunner::HadoopRunner(Config config) : config_(std::move(config)) {}

HadoopRunner::~HadoopRunner() = default;

std::unique_ptr<Submitter> HadoopRunner::TakeSubmitter() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<Submitter>();
  std::unique_ptr<Submitter> submitter = std::move(idle_.back());
  idle_.pop_back();
  return submitter;
}

Counters HadoopRunner::Run(const Job& job, const std::string& output) {
  if (output.contains("${"))
    throw Error(fmt::format("Hadoop would take the ${{ in {} for a variable; choose another name", output));
  std::unique_ptr<Submitter> submitter = TakeSubmitter();
  JobOnHadoop run(job, output);
  const Frame ending = run.Submit(*submitter, config_);
  {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(submitter));
  }
  return run.Finish(ending);
}

// The number seldom changes, so that a growing table can mostly be merged in place.
size_t HadoopRunner::PartitionsFor(uint64_t input_bytes) const {
  return StatedPartitions(config_).value_or(std::bit_ceil(input_bytes / kPartitionBytes + 1));
}

}  // namespace nuthatch::hadoop
