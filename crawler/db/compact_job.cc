#include "crawler/db/compact_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/directory.h"
#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/content.h"
#include "segment/records/parse.h"

// The inputs are the crawldb, then each of these tables for every segment in turn. So the versions to keep
// are known before any body is read.

namespace nuthatch {
namespace {

enum CompactedTable : size_t { kFetches, kParses, kTexts, kBodies };

constexpr std::pair<std::string_view, std::string_view> kCompactedTables[] = {
    {kCrawlFetch, CrawlDatum::kJavaClass},
    {kParseData, ParseData::kJavaClass},
    {kParseText, ParseText::kJavaClass},
    {kContent, Content::kJavaClass}};

// A fetch that found a page, or found that there was none.
struct PastFetch {
  size_t segment;
  int64_t time;
  bool found_page;
  std::string datum;
  std::string parse;
  std::string signature;
  std::string source;  // The segment that it was first in.
  bool is_parsed = false;
};

class Layer {
 public:
  Layer(const ReduceTask& task, size_t number) : task_(task), name_(std::to_string(number)) {
    for (const auto& [table, java_class] : kCompactedTables) {
      tables_.emplace_back(Output(table), java_class,
                           table == kCrawlFetch ? Compression::kBlock : Compression::kRecord);
    }
  }

  void Append(CompactedTable table, std::string_view url, std::string_view value) {
    tables_[table].Append(url, value);
  }

  void Copy(CompactedTable table, std::string_view url, Values& values) {
    tables_[table].AppendStored(url, values.Deflated());
  }

  void AddSource(const std::string& name) { sources_.insert(name); }

  void Close() {
    for (MapFileWriter& table : tables_) table.Close();
    SequenceWriter(Output(kCrawlParse), CrawlDatum::kJavaClass, Compression::kNone).Close();
    WriteFile(Output(kSourcesOutput), Join({sources_.begin(), sources_.end()}, "\n") + '\n');
  }

 private:
  std::string Output(std::string_view table) const { return task_.OutputPart(JoinPath(name_, table)); }

  const ReduceTask& task_;
  std::string name_;
  std::deque<MapFileWriter> tables_;
  std::set<std::string> sources_;
};

class CompactReducer final : public Reducer {
 public:
  CompactReducer(const CompactSettings& settings, std::vector<std::pair<CompactedTable, size_t>> origins,
                 ReduceTask task)
      : settings_(settings), origins_(std::move(origins)), task_(std::move(task)) {
    // One more for a version that is held, and one for the last that parsed.
    while (layers_.size() < settings.most_versions + 2) layers_.emplace_back(task_, layers_.size());
  }

  void Reduce(std::string_view url, Values& values) override {
    known_.reset();
    fetches_.clear();
    layer_of_.clear();
    bool has_value = values.Next();
    for (; has_value && origins_[values.Input()].first <= kParses; has_value = values.Next()) Note(values);
    KeepFetches(url);
    for (; has_value; has_value = values.Next()) {
      const auto [table, segment] = origins_[values.Input()];
      const auto layer = layer_of_.find(segment);
      if (layer != layer_of_.end()) layers_[layer->second].Copy(table, url, values);
    }
  }

  void Finish() override {
    for (Layer& layer : layers_) layer.Close();
  }

 private:
  void Note(Values& values) {
    const auto [table, segment] = origins_[values.Input()];
    if (values.Input() == 0) {
      known_ = Decode<CrawlDatum>(values.Value());
    } else if (table == kFetches) {
      const CrawlDatum datum = CrawlDatum::Peek(values.Value());
      if (IsFetchStatus(datum.status) && datum.status != CrawlStatus::kFetchRetry &&
          datum.status != CrawlStatus::kFetchNotModified) {
        fetches_.push_back({segment, datum.fetch_time, datum.status == CrawlStatus::kFetchSuccess,
                            std::string(values.Value())});
      }
    } else {
      for (PastFetch& fetch : fetches_) {
        if (fetch.segment != segment || !fetch.found_page) continue;
        const auto data = Decode<ParseData>(fetch.parse = values.Value());
        fetch.signature = data.content_metadata.Get(kSignatureKey);
        fetch.source = data.content_metadata.Get(kSegmentNameKey);
        fetch.is_parsed = data.status.Succeeded();
      }
    }
  }

  // Whether fetches_[i] began something that lasted into the history that is kept.
  bool IsHistory(size_t i) const {
    const PastFetch& fetch = fetches_[i];
    const auto is_alike = [&](const PastFetch& other) {
      return other.found_page == fetch.found_page && other.signature == fetch.signature;
    };
    if (i + 1 < fetches_.size() && is_alike(fetches_[i + 1])) return false;
    size_t next = i;
    while (next > 0 && is_alike(fetches_[next - 1])) --next;
    return (next > 0 ? fetches_[next - 1].time : fetch.time) >= settings_.history_start;
  }

  void KeepFetches(std::string_view url) {
    std::sort(fetches_.begin(), fetches_.end(), [](const auto& a, const auto& b) { return a.time > b.time; });
    // A compaction that was killed leaves its records twice.
    fetches_.erase(std::unique(fetches_.begin(), fetches_.end(),
                               [](const auto& a, const auto& b) { return a.datum == b.datum; }),
                   fetches_.end());
    const WritableMap marks = known_ ? known_->metadata : WritableMap();
    // The index shows the newest version that parsed, and may come to show the one from before a doubt.
    bool needs_current = true;
    int64_t needs_before = ValueOr<int64_t>(marks, kDoubtKey, 0);
    size_t versions = 0;
    size_t absences = 0;
    for (size_t i = 0; i < fetches_.size(); ++i) {
      const PastFetch& fetch = fetches_[i];
      const bool is_needed = i == 0 || (fetch.is_parsed && (needs_current || fetch.time < needs_before));
      if (fetch.is_parsed && fetch.time < needs_before) needs_before = 0;
      const bool ends_current = (fetch.is_parsed || !fetch.found_page) && std::exchange(needs_current, false);
      if (!fetch.found_page) {
        if (ends_current || (absences < settings_.most_versions && IsHistory(i))) Keep(url, fetch, 0);
        ++absences;
      } else if (is_needed || (versions < settings_.most_versions && IsHistory(i))) {
        if (versions == 0 && ValueOr<std::string>(marks, kStoredKey, "").starts_with(fetch.source + ' ')) {
          layers_[0].AddSource(fetch.source);
        }
        Keep(url, fetch, versions++);
      }
    }
  }

  void Keep(std::string_view url, const PastFetch& fetch, size_t layer) {
    ++task_.counters[fmt::format("layer {}", layer)];
    layers_.at(layer).Append(kFetches, url, fetch.datum);
    if (!fetch.parse.empty()) layers_[layer].Append(kParses, url, fetch.parse);
    if (fetch.found_page) layer_of_[fetch.segment] = layer;
  }

  CompactSettings settings_;
  std::vector<std::pair<CompactedTable, size_t>> origins_;  // Of each input: its table and its segment.
  ReduceTask task_;
  std::deque<Layer> layers_;
  std::optional<CrawlDatum> known_;
  std::vector<PastFetch> fetches_;
  std::map<size_t, size_t> layer_of_;  // By segment.
};

void DefineCompact(Job& job, const Config&, const CompactSettings& settings,
                   const std::vector<std::pair<CompactedTable, size_t>>& origins) {
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<CompactReducer>(settings, origins, task);
  };
}

}  // namespace

Job MakeCompactJob(const std::string& crawldb_table, const std::vector<std::string>& segments,
                   size_t partitions, const CompactSettings& settings, const Config& config) {
  Job job{.name = "compact",
          .inputs = {{JobInput::Kind::kSorted, crawldb_table, CrawlDatum::kJavaClass}},
          .partitions = partitions};
  std::vector<std::pair<CompactedTable, size_t>> origins = {{kFetches, 0}};
  for (const CompactedTable table : {kFetches, kParses, kTexts, kBodies}) {
    for (size_t i = 0; i < segments.size(); ++i) {
      std::string path = JoinPath(segments[i], kCompactedTables[table].first);
      if (table == kBodies && !Exists(path)) continue;
      job.inputs.push_back({JobInput::Kind::kSorted, std::move(path), kCompactedTables[table].second});
      origins.emplace_back(table, i);
    }
  }
  SetTasks<DefineCompact>(job, config, settings, origins);
  return job;
}

bool HasLayer(const Counters& counters, size_t layer) {
  return CounterValue(counters, fmt::format("layer {}", layer)) > 0;
}

}  // namespace nuthatch
