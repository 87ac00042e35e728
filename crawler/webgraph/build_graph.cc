#include <unordered_set>

#include "base/clock.h"
#include "base/config.h"
#include "crawler/db/invert.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/locked_directory.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/url_check.h"
#include "crawler/webgraph/graph_records.h"
#include "crawler/webgraph/link_votes.h"
#include "crawler/webgraph/web_graph.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"

// The first job's values are a time rank, a Share and GraphLinks, so that a page's latest version comes
// first.

namespace nuthatch {
namespace {

// A segment gives all of a page's links, which may be none. The old graph gives them one at a time.
enum class Share : char { kAll, kOne };

constexpr size_t kGraphPrefixBytes = 9;

class GraphSourceMapper final : public Mapper {
 public:
  GraphSourceMapper(std::string_view java_class, const UrlCheck& check, LinkVotes votes, int64_t now)
      : java_class_(java_class), from_check_(check), to_check_(check), votes_(std::move(votes)), now_(now) {}

  void Map(std::string_view from, std::string_view bytes, Emitter& out) override {
    if (!from_check_.Passes(from)) return;
    votes_.BeginPage(from);
    if (java_class_ == GraphLink::kJavaClass) {
      const auto link = Decode<GraphLink>(bytes);
      Begin(link.time, Share::kOne);
      Add(link);
    } else if (java_class_ == ParseData::kJavaClass) {
      const auto data = Decode<ParseData>(bytes);
      if (!data.status.Succeeded()) return;
      const int64_t time = ParseInt(data.content_metadata.Get(kFetchTimeKey)).value_or(now_);
      Begin(time, Share::kAll);
      for (const Link& link : data.outlinks) Add({.url = link.url, .anchor = link.anchor, .time = time});
    } else {
      const CrawlDatum fetch = CrawlDatum::Peek(bytes);
      if (fetch.status != CrawlStatus::kFetchGone && fetch.status != CrawlStatus::kFetchRedirPerm &&
          fetch.status != CrawlStatus::kFetchRedirTemp) {
        return;
      }
      Begin(fetch.fetch_time, Share::kAll);
    }
    out.Emit(from, value_);
  }

 private:
  void Begin(int64_t time, Share share) {
    value_.clear();
    AppendBigEndian(value_, TimeRank(time));
    value_ += static_cast<char>(share);
  }

  void Add(GraphLink link) {
    DataOutput out(value_);
    if (to_check_.Passes(link.url) && votes_.IsOutside(link.url)) link.Write(out);
  }

  std::string_view java_class_;
  UrlCheck from_check_;
  UrlCheck to_check_;
  LinkVotes votes_;
  int64_t now_;
  std::string value_;
};

void WriteLatestOutlinks(LinkVotes& votes, std::string_view url, Values& values, MapFileWriter& out) {
  votes.BeginPage(url);
  std::unordered_set<std::string> targets;
  for (std::string latest; values.Next();) {
    const std::string_view prefix = values.Value().substr(0, kGraphPrefixBytes);
    if (!latest.empty() && (prefix != latest || Share{latest.back()} == Share::kAll)) return;
    latest = prefix;
    for (DataInput in(values.Value().substr(kGraphPrefixBytes)); !in.Rest().empty();) {
      const std::string_view start = in.Rest();
      const std::string_view target = GraphLink::Read(in).url;
      if (votes.IsFirst(target) && targets.emplace(target).second) {
        out.Append(url, start.substr(0, start.size() - in.Rest().size()));
      }
    }
  }
}

// Has a URL's outlinks as sorted values, and its inlinks as emitted ones.
class NodeReducer final : public Reducer {
 public:
  explicit NodeReducer(const ReduceTask& task)
      : inlinks_(task.OutputPart(kGraphInlinks), GraphLink::kJavaClass, Compression::kNone),
        nodes_(task.OutputPart(kGraphNodes), GraphNode::kJavaClass, Compression::kNone),
        node_count_(task.counters["nodes"]),
        link_count_(task.counters["links"]) {}

  void Reduce(std::string_view url, Values& values) override {
    GraphNode node;
    while (values.Next()) {
      const bool is_inlink = values.Input() == Values::kEmitted;
      ++(is_inlink ? node.inlinks : node.outlinks);
      if (is_inlink) inlinks_.Append(url, values.Value());
    }
    nodes_.Append(url, Encode(node));
    ++node_count_;
    link_count_ += node.inlinks;
  }

  void Finish() override {
    inlinks_.Close();
    nodes_.Close();
  }

 private:
  MapFileWriter inlinks_;
  MapFileWriter nodes_;
  int64_t& node_count_;
  int64_t& link_count_;
};

std::vector<JobInput> GraphSources(const std::vector<std::string>& segments, bool with_fetches) {
  std::vector<JobInput> tables;
  for (const std::string& segment : SegmentsWithLinks(segments)) {
    tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kParseData), ParseData::kJavaClass});
    if (with_fetches)
      tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kCrawlFetch), CrawlDatum::kJavaClass});
  }
  return tables;
}

void DefineInlinks(Job& job, const Config&) {
  job.make_mapper = [](const MapTask&) {
    return MapWith(
        [value = std::string()](std::string_view from, std::string_view bytes, Emitter& out) mutable {
          auto link = Decode<GraphLink>(bytes);
          const std::string_view to = std::exchange(link.url, from);
          link.direction = GraphLink::Direction::kIn;
          value.clear();
          DataOutput inlink(value);
          link.Write(inlink);
          out.Emit(to, value);
        });
  };
  job.make_reducer = [](const ReduceTask& task) { return std::make_unique<NodeReducer>(task); };
}

void DefineOutlinks(Job& job, const Config& config, bool normalize, bool filter, int64_t now) {
  const UrlCheck& check = job.Keep(UrlCheck(config, normalize, filter));
  const LinkVotes& votes = job.Keep(LinkVotes(config));
  job.make_mapper = [&, now, inputs = job.inputs](const MapTask& task) {
    return std::make_unique<GraphSourceMapper>(inputs[task.input].java_class, check, votes, now);
  };
  job.make_reducer = [&](const ReduceTask& task) {
    return ReduceWith(
        MapFileWriter(task.OutputPart(kGraphOutlinks), GraphLink::kJavaClass, Compression::kNone),
        [votes = votes](std::string_view url, Values& values, MapFileWriter& out) mutable {
          WriteLatestOutlinks(votes, url, values, out);
        });
  };
}

}  // namespace

GraphSize BuildWebGraph(const std::string& graph, const std::vector<std::string>& segments, bool normalize,
                        bool filter, const Config& config, JobRunner& runner) {
  Job job{.name = "webgraph, outlinks",
          .inputs = GraphSources(segments, config.Bool("link.delete.gone", false))};
  const LockedDirectory directory(graph);
  if (const std::string old = JoinPath(graph, kGraphOutlinks); Exists(old) && !ListDirectory(old).empty()) {
    job.inputs.push_back({JobInput::Kind::kMapped, old, GraphLink::kJavaClass});
  }
  job.partitions = PartitionsForTables(job.inputs, runner);
  SetTasks<DefineOutlinks>(job, config, normalize, filter, NowMillis());
  runner.Run(job, directory.Work());

  const std::string outlinks = JoinPath(directory.Work(), kGraphOutlinks);
  job.name = "webgraph, inlinks";
  job.inputs = {{JobInput::Kind::kSorted, outlinks, GraphLink::kJavaClass},
                {JobInput::Kind::kMapped, outlinks, GraphLink::kJavaClass}};
  SetTasks<DefineInlinks>(job, config);
  const Counters counters = runner.Run(job, directory.Work());
  // The other two follow from the outlinks, so the same command mends a run that is killed between them.
  for (const std::string_view table : {kGraphOutlinks, kGraphInlinks, kGraphNodes}) directory.Publish(table);
  return {CounterValue(counters, "nodes"), CounterValue(counters, "links")};
}

}  // namespace nuthatch
