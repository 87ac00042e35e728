#include <fmt/core.h>

#include "base/config.h"
#include "base/new_directory.h"
#include "crawler/db/database.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/sort_keys.h"
#include "crawler/url/url.h"
#include "crawler/webgraph/graph_records.h"
#include "crawler/webgraph/web_graph.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

float NumberOf(const GraphNode& node, NodeDumpOptions::Number number) {
  if (number == NodeDumpOptions::Number::kScore) return node.score;
  return static_cast<float>(number == NodeDumpOptions::Number::kInlinks ? node.inlinks : node.outlinks);
}

// A value is a number's rank and the URL. The key is the group, or empty.
void WriteNodeLines(const NodeDumpOptions& options, std::string_view group, Values& values,
                    OutputFile& file) {
  double total = 0;
  const int64_t top = options.group && !options.sums ? 1 : options.top;
  for (int64_t count = 0; count < top && values.Next(); ++count) {
    const float number = ScoreOfRank(LoadBigEndian<uint32_t>(values.Value().data()));
    total += number;
    if (options.group) continue;
    file.Write(fmt::format("{}{}{}\n", values.Value().substr(sizeof(uint32_t)), options.separator,
                           JavaFloat(number)));
  }
  if (options.group)
    file.Write(fmt::format("{}{}{}\n", group, options.separator, JavaFloat(static_cast<float>(total))));
}

void DefineScoreUpdate(Job& job, const Config& config) {
  const auto clear_score = static_cast<float>(config.Double("link.score.updater.clear.score", 0, -2e9, 2e9));
  job.make_reducer = [clear_score,
                      open = Database::PartOpener(Database::Kind::kCrawlDb, config)](const ReduceTask& task) {
    return ReduceWith(open(task), [clear_score, &ranked = task.counters["ranked"], bytes = std::string()](
                                      std::string_view url, Values& values, MapFileWriter& out) mutable {
      if (!values.Next() || values.Input() != 0) return;
      CrawlDatum datum = CrawlDatum::Peek(bytes = values.Value());
      const bool has_node = values.Next();
      datum.score = has_node ? Decode<GraphNode>(values.Value()).score : clear_score;
      if (has_node && datum.score != 0) ++ranked;
      datum.Poke(bytes.data());
      out.Append(url, bytes);
    });
  };
}

void DefineNodeDump(Job& job, const Config&, const NodeDumpOptions& options) {
  job.make_mapper = [&](const MapTask&) {
    return MapWith([&options](std::string_view url, std::string_view bytes, Emitter& emitter) {
      std::string value;
      AppendBigEndian(value, ScoreRank(NumberOf(Decode<GraphNode>(bytes), options.number)));
      emitter.Emit(options.group ? SiteAt(*options.group, HostOf(url)) : "", value.append(url));
    });
  };
  job.make_reducer = [&](const ReduceTask& task) {
    return ReduceWith(OutputFile(task.OutputPart()),
                      [&options](std::string_view group, Values& values, OutputFile& file) {
                        WriteNodeLines(options, group, values, file);
                      });
  };
}

}  // namespace

int64_t UpdateScores(const std::string& crawldb, const std::string& graph, const Config& config,
                     JobRunner& runner) {
  const JobInput nodes{JobInput::Kind::kSorted, GraphTable(graph, kGraphNodes), GraphNode::kJavaClass};
  CurrentTable(crawldb, "crawldb");
  Database db(crawldb, Database::Kind::kCrawlDb, config);
  Job job = db.NewJob("scoreupdater", JobInput::Kind::kSorted, {nodes}, runner);
  SetTasks<DefineScoreUpdate>(job, config);
  const int64_t ranked = CounterValue(runner.Run(job, db.Work()), "ranked");
  if (ranked == 0)
    throw Error(fmt::format("{} has no score for any URL of {}; run linkrank first", graph, crawldb));
  db.Publish();
  return ranked;
}

void DumpNodes(const std::string& graph, const std::string& out, const NodeDumpOptions& options,
               const Config& config, JobRunner& runner) {
  Job job{.name = "nodedumper",
          .inputs = {{JobInput::Kind::kMapped, GraphTable(graph, kGraphNodes), GraphNode::kJavaClass}}};
  SetTasks<DefineNodeDump>(job, config, options);
  WriteNewDirectory(out, [&](const std::string& staged) { runner.Run(job, staged); });
}

}  // namespace nuthatch
