#include "archive/write/warc_job.h"

#include "base/clock.h"
#include "base/directory.h"
#include "mapreduce/recipe.h"
#include "mapreduce/runner.h"
#include "segment/layout.h"

namespace nuthatch::archive {
namespace {

constexpr const char* kWarcResponsesCounter = "responses";
constexpr const char* kWarcTakenDownCounter = "taken down";

struct ContentPart {
  std::string file;
  PageDetails details;
  size_t removals;  // A position among WarcPlan's.
  size_t task;
};

struct WarcPlan {
  std::vector<ContentPart> parts;
  std::vector<std::string> removals;  // Each differing list, as text.
  WarcOptions options;
  bool as_one;
  int64_t now;
};

class WarcTask final : public Reducer {
 public:
  WarcTask(const WarcPlan& plan, ReduceTask task) : plan_(plan), task_(std::move(task)) {}

  void Reduce(std::string_view, Values&) override {}

  void Finish() override {
    OutputFile file(JoinPath(task_.directory, WarcPartName(task_.partition, plan_.options)));
    WarcWriter writer([&](std::string_view bytes) { file.Write(bytes); }, plan_.options.gzip);
    if (task_.partition == 0 || !plan_.as_one) writer.Add(InfoRecord(plan_.now));
    WarcSummary summary;
    for (const ContentPart& part : plan_.parts) {
      if (part.task == task_.partition) Write(part, writer, summary);
    }
    writer.Flush();
    file.Close();
    task_.counters[kWarcResponsesCounter] += static_cast<int64_t>(summary.responses);
    task_.counters[kWarcTakenDownCounter] += static_cast<int64_t>(summary.taken_down);
  }

 private:
  void Write(const ContentPart& part, WarcWriter& writer, WarcSummary& summary) const {
    const auto removals = shard::Removals::Parse(plan_.removals[part.removals], "the list of removed pages");
    SegmentPages pages(part.details, removals, plan_.options, writer, summary);
    PartReader reader(part.file, Content::kJavaClass);
    try {
      while (reader.Next()) pages.Add(reader.Key(), reader.Value());
    } catch (const DecodeError& error) {
      reader.Reject(error.what());
    }
  }

  const WarcPlan& plan_;
  ReduceTask task_;
};

void DefineWarc(Job& job, const Config&, const WarcPlan& plan) {
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<WarcTask>(plan, task); };
}

// Gives each task a run of parts with about as many bytes, and returns the number of tasks.
size_t ShareOut(std::vector<ContentPart>& parts, const JobRunner& runner) {
  std::vector<uint64_t> starts = {0};
  for (const ContentPart& part : parts) starts.push_back(starts.back() + FileSize(part.file));
  const uint64_t share = starts.back() / runner.PartitionsFor(starts.back()) + 1;
  const auto place = [&](size_t i) { return (starts[i] + starts[i + 1]) / 2 / share; };
  for (size_t i = 1; i < parts.size(); ++i)
    parts[i].task = parts[i - 1].task + (place(i) > place(i - 1) ? 1 : 0);
  return parts.back().task + 1;
}

}  // namespace

std::string WarcPartName(size_t number, const WarcOptions& options) {
  return PartName(number) + (options.gzip ? ".warc.gz" : ".warc");
}

std::vector<std::string> RunWarcJob(const std::vector<std::string>& segments, const WarcOptions& options,
                                    bool as_one, const std::string& directory, const Config& config,
                                    WarcSummary& summary) {
  WarcPlan plan{.options = options, .as_one = as_one, .now = NowMillis()};
  for (const std::string& segment : segments) {
    std::string removals = shard::Removals::Load(AbsolutePath(JoinPath(segment, ".."))).Text();
    if (plan.removals.empty() || plan.removals.back() != removals)
      plan.removals.push_back(std::move(removals));
    const PageDetails details = PageDetails::Of(segment, options);
    const std::vector<std::string> files = PartFiles(JoinPath(segment, kContent));
    for (size_t i = 0; i < files.size(); ++i)
      plan.parts.push_back({files[i], details.ForPart(i, files.size()), plan.removals.size() - 1, 0});
  }
  Runner runner(config, directory);
  Job job{.name = "warc", .partitions = ShareOut(plan.parts, runner)};
  SetTasks<DefineWarc>(job, config, plan);
  const Counters counters = runner.Run(job, directory);
  summary.responses += CounterValue(counters, kWarcResponsesCounter);
  summary.taken_down += CounterValue(counters, kWarcTakenDownCounter);

  std::vector<std::string> files;
  files.reserve(job.partitions);
  for (size_t i = 0; i < job.partitions; ++i) files.push_back(JoinPath(directory, WarcPartName(i, options)));
  return files;
}

}  // namespace nuthatch::archive
