#include "mapreduce/hadoop/job_request.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/hdfs/endpoint.h"
#include "base/hdfs/http.h"
#include "base/pack.h"

namespace nuthatch::hadoop {
namespace {

constexpr int64_t kUsualTaskBytes = 256 << 20;

// Opening a file on HDFS takes about as long as reading this much.
constexpr uint64_t kBytesForOpening = 1 << 20;

std::vector<size_t> TaskStarts(const Job& job, const JobPlan& plan, uint64_t task_bytes) {
  std::vector<size_t> starts;
  uint64_t room = 0;
  for (size_t i = 0; i < plan.splits.size(); ++i) {
    const JobPlan::Split& split = plan.splits[i];
    const bool is_alone = job.runs_once && job.inputs[split.input].kind == JobInput::Kind::kWhole;
    const uint64_t bytes = is_alone ? task_bytes : std::max(split.end - split.begin, kBytesForOpening);
    if (bytes > room) {
      starts.push_back(i);
      room = task_bytes;
    }
    room -= std::min(room, bytes);
  }
  starts.push_back(plan.splits.size());
  return starts;
}

void ShipSettings(JobDescription& description) {
  Config config = Config::Deserialize(description.recipe.config);
  config.Set("parser.program", ".program/run");
  config.SetDefault("parser.workers", config.String("mapreduce.map.cpu.vcores", "1"));
  config.SetDefault("mapreduce.local.threads", config.String("mapreduce.reduce.cpu.vcores", "1"));
  const std::string authorities = hdfs::SystemAuthorities();
  if (Exists(authorities)) config.SetDefault("http.tls.ca.file", authorities);
  config.MoveFiles(".settings", [&](const std::string& path, const std::string& new_path) {
    description.files[new_path] = ReadFile(path);
  });
  description.recipe.config = config.Serialize();

  description.hadoop_settings = hdfs::HadoopSettings().Serialize();
  const char* stated = std::getenv("CURL_CA_BUNDLE");
  const std::string trusted = stated != nullptr ? stated : authorities;
  if (Exists(trusted)) description.files[kAuthoritiesFile] = ReadFile(trusted);
}

// For each of Hadoop's map tasks: where its data starts, how much it has, and in which file.
std::vector<std::string> TaskPlaces(const JobDescription& job) {
  std::vector<std::string> places;
  for (size_t task = 0; task + 1 < job.task_starts.size(); ++task) {
    const JobPlan::Split& first = job.plan.splits[job.task_starts[task]];
    places.push_back(fmt::format("{} {} {}", first.begin, first.end - first.begin, first.file));
  }
  for (size_t partition = 0; job.plan.splits.empty() && partition < job.partitions; ++partition) {
    const bool has_part = !job.plan.merged.empty() && job.plan.merged[0].aligned;
    places.push_back("0 0 " + (has_part ? job.plan.merged[0].files[partition] : ""));
  }
  return places;
}

}  // namespace

JobDescription Describe(const Job& job) {
  if (job.recipe.name.empty())
    throw Error(fmt::format("{} cannot run on Hadoop; give it local paths", job.name));
  const uint64_t task_bytes =
      Config::Deserialize(job.recipe.config)
          .Int("mapreduce.input.fileinputformat.split.maxsize", kUsualTaskBytes, 1 << 10);
  JobDescription description{
      .name = job.name,
      .partitions = job.partitions,
      .recipe = job.recipe,
      .plan = JobPlan::Make(job, {.most_split_bytes = task_bytes, .cuts_text = false})};
  for (const JobInput& input : job.inputs)
    description.inputs.push_back({input.kind, input.path, std::string(input.java_class)});
  description.task_starts = TaskStarts(job, description.plan, task_bytes);
  ShipSettings(description);
  return description;
}

Submitter::Request MakeRequest(const Job& job, const JobDescription& description, const Config& config,
                               const std::string& destination, const std::string& purpose) {
  Submitter::Request request{.description = Pack(description), .files = job.files};
  auto& properties = request.properties;
  properties = {{"mapreduce.job.name", "nutch " + job.name},
                {"io.file.buffer.size", "131072"},
                {"mapreduce.map.output.compress", "false"},
                {"mapreduce.job.reduce.slowstart.completedmaps", job.runs_once ? "1" : "0.8"}};
  for (const std::string prefix : {"mapreduce", "mapred", "yarn", "dfs", "io"}) {
    for (const auto& [name, value] : config.Entries(prefix + '.')) properties[name] = value;
  }

  // The user cannot change these.
  const std::string tag = fmt::format("nuthatch-{:016x}", std::hash<std::string>()(purpose));
  std::string& tags = properties["mapreduce.job.tags"];
  tags = tags.empty() ? tag : tags + ',' + tag;
  properties["nuthatch.tag"] = tag;
  properties["nuthatch.output"] = destination;
  properties["mapreduce.job.reduces"] = std::to_string(description.plan.splits.empty() ? 0 : job.partitions);
  properties["mapreduce.task.io.sort.mb"] = "32";
  properties["mapreduce.fileoutputcommitter.algorithm.version"] = "1";  // 2 shows a failed attempt's files.
  properties["mapreduce.fileoutputcommitter.marksuccessfuljobs"] = "false";
  properties["mapreduce.client.genericoptionsparser.used"] = "true";
  if (job.runs_once)
    properties["mapreduce.map.speculative"] = properties["mapreduce.reduce.speculative"] = "false";
  const std::vector<std::string> places = TaskPlaces(description);
  for (size_t task = 0; task < places.size(); ++task)
    properties[fmt::format("nuthatch.task.{}", task)] = places[task];
  return request;
}

}  // namespace nuthatch::hadoop
