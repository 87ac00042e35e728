#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/directory.h"
#include "base/progress.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/page_state.h"
#include "crawler/db/url_check.h"
#include "crawler/import/catalog.h"
#include "crawler/merge/latest_records.h"
#include "crawler/merge/merge.h"
#include "crawler/merge/merged_scope.h"
#include "crawler/url/scope.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/content.h"
#include "segment/records/parse.h"
#include "segment/table.h"

// Sorted tables are merged in place, unless URLs are normalised. An emitted value is its input's number, the
// URL as it was if that has changed, and the record.

namespace nuthatch {
namespace {

struct MergedTableSpec {
  std::string_view name;
  std::string_view java_class;
  bool is_sorted;
  Compression compression;
};

// By MergedTable.
constexpr std::array<MergedTableSpec, kMergedTables> kMergedSpecs = {{
    {kCrawlFetch, CrawlDatum::kJavaClass, true, Compression::kBlock},
    {kParseData, ParseData::kJavaClass, true, Compression::kRecord},
    {kParseText, ParseText::kJavaClass, true, Compression::kRecord},
    {kContent, Content::kJavaClass, true, Compression::kRecord},
    {kCrawlParse, CrawlDatum::kJavaClass, false, Compression::kBlock},
    {kCrawlGenerate, CrawlDatum::kJavaClass, false, Compression::kNone},
}};

bool IsCopiedAsStored(MergedTable table) {
  return table == MergedTable::kText || table == MergedTable::kBodies;
}

struct SegmentMergeSettings {
  MergeOptions options;
  int64_t slice;
  std::vector<std::pair<MergedTable, size_t>> origins;  // The table and segment of each input.
  std::array<bool, kMergedTables> has_table{};
  std::string name;

  std::string NameOfSlice(size_t number) const {
    return slice == 0 ? name : fmt::format("{}-{}", name, number);
  }
};

// Writes output NAME/TABLE for each slice.
class SegmentMergeReducer final : public Reducer {
 public:
  SegmentMergeReducer(const SegmentMergeSettings& settings, UrlCheck filter, ReduceTask task)
      : settings_(settings), filter_(std::move(filter)), task_(std::move(task)) {
    OpenSlice();
  }

  void Reduce(std::string_view url, Values& values) override {
    if (!filter_.Passes(url)) return;
    LatestRecords latest;
    while (values.Next()) {
      const bool emitted = values.Input() == Values::kEmitted;
      DataInput in(emitted ? values.Value() : "");
      const auto [table, segment] = settings_.origins[emitted ? in.Int() : values.Input()];
      const LatestRecords::Source source(segment, emitted ? in.Text() : "");
      if (!latest.Wants(table, source)) continue;
      if (!IsCopiedAsStored(table)) {
        latest.Add(table, source, emitted ? in.Rest() : values.Value());
      } else if (std::string stored; emitted) {
        AppendCompressed(stored, in.Rest());
        latest.Add(table, source, stored);
      } else {
        latest.Add(table, source, values.Deflated());
      }
    }
    if (settings_.slice > 0 && in_slice_ == settings_.slice) {
      Finish();
      OpenSlice();
    }
    ++in_slice_;
    auto records = latest.Take();
    // Nutch's indexer takes a page's segment from here.
    for (std::string& record : records[static_cast<size_t>(MergedTable::kData)]) {
      auto data = Decode<ParseData>(record);
      data.content_metadata.Set(kSegmentNameKey, name_);
      record = Encode(data);
    }
    for (size_t table = 0; table < kMergedTables; ++table) {
      for (const std::string& record : records[table]) {
        if (IsCopiedAsStored(static_cast<MergedTable>(table))) {
          sorted_[table]->AppendStored(url, record);
        } else {
          sorted_[table] ? sorted_[table]->Append(url, record) : unsorted_[table]->Append(url, record);
        }
      }
    }
  }

  void Finish() override {
    for (size_t table = 0; table < kMergedTables; ++table) {
      if (sorted_[table]) sorted_[table]->Close();
      if (unsorted_[table]) unsorted_[table]->Close();
    }
  }

 private:
  void OpenSlice() {
    name_ = settings_.NameOfSlice(slices_++);
    in_slice_ = 0;
    for (size_t table = 0; table < kMergedTables; ++table) {
      if (!settings_.has_table[table]) continue;
      const MergedTableSpec& spec = kMergedSpecs[table];
      const std::string part = task_.OutputPart(JoinPath(name_, spec.name));
      if (spec.is_sorted) {
        sorted_[table].emplace(part, spec.java_class, spec.compression);
      } else {
        unsorted_[table].emplace(part, spec.java_class, spec.compression);
      }
    }
  }

  const SegmentMergeSettings& settings_;
  UrlCheck filter_;
  ReduceTask task_;
  size_t slices_ = 0;
  std::string name_;
  int64_t in_slice_ = 0;
  std::array<std::optional<MapFileWriter>, kMergedTables> sorted_;
  std::array<std::optional<SequenceWriter>, kMergedTables> unsorted_;
};

void DefineSegmentMerge(Job& job, const Config& config, const SegmentMergeSettings& settings) {
  job.make_mapper = [normalizer = UrlCheck(config, settings.options.normalize, false)](const MapTask& task) {
    return MapWith([check = normalizer, input = task.input, value = std::string()](
                       std::string_view old_url, std::string_view record, Emitter& out) mutable {
      std::string_view url = old_url;
      if (!check.Passes(url)) return;
      value.clear();
      DataOutput(value).Count(input);
      DataOutput(value).Text(url == old_url ? "" : old_url);
      out.Emit(url, value.append(record));
    });
  };
  job.make_reducer = [&, filter = UrlCheck(config, false, settings.options.filter)](const ReduceTask& task) {
    return std::make_unique<SegmentMergeReducer>(settings, filter, task);
  };
}

bool HasImportMark(const std::string& segment) { return Exists(JoinPath(segment, kImportedMark)); }

// While a page is held, its earlier version stands, and a merge would drop that.
void RefuseHeldPages(const std::vector<std::string>& segments) {
  std::set<std::string> crawldbs;
  for (const std::string& segment : segments) {
    crawldbs.insert(JoinPath(ParentPath(ParentPath(AbsolutePath(segment))), "crawldb"));
  }
  for (const std::string& crawldb : crawldbs) {
    if (!IsDirectory(JoinPath(crawldb, kCurrent))) continue;
    for (const std::string& file : PartFiles(JoinPath(crawldb, kCurrent))) {
      for (PartReader part(file, CrawlDatum::kJavaClass); part.Next();) {
        if (!Mentions(part.Value(), kHeldKey) || !part.Read<CrawlDatum>().metadata.Has(kHeldKey)) continue;
        throw Error(
            fmt::format("{} holds back suspect changes, as to {}, and a merge would drop the versions that "
                        "stand; wait until the hold ends, or accept them with `nutch crawl -confirm all`",
                        crawldb, part.Key()));
      }
    }
  }
}

// Oldest first. A segment is parsed, fetched or imported as a whole, so those to be merged must be alike.
std::vector<std::string> MergeableSegments(std::vector<std::string> segments) {
  if (segments.empty()) throw Error("there is no segment to merge");
  std::for_each(segments.begin(), segments.end(), RequireSegment);
  const bool fetched = std::any_of(segments.begin(), segments.end(), IsFetched);
  const bool parsed = std::any_of(segments.begin(), segments.end(), IsParsed);
  std::erase_if(segments, [=](const std::string& segment) {
    if (IsFetched(segment) && parsed && !IsParsed(segment)) {
      throw Error(fmt::format("{} is not parsed, and others are; parse it first", segment));
    }
    const bool left_out = fetched && !IsFetched(segment);
    if (left_out) Warn(fmt::format("{} is not fetched, and is left out", segment));
    return left_out;
  });
  const auto imported = std::find_if(segments.begin(), segments.end(), HasImportMark);
  const auto crawled = std::find_if_not(segments.begin(), segments.end(), HasImportMark);
  if (imported != segments.end() && crawled != segments.end()) {
    throw Error(
        fmt::format("{} was imported and {} was crawled; merge each kind by itself", *imported, *crawled));
  }
  std::stable_sort(segments.begin(), segments.end(),
                   [](const std::string& a, const std::string& b) { return BaseName(a) < BaseName(b); });
  return segments;
}

}  // namespace

std::vector<std::string> MergeSegments(const std::string& directory, const std::vector<std::string>& segments,
                                       const MergeOptions& options, int64_t slice, const Config& config,
                                       JobRunner& runner) {
  const std::vector<std::string> inputs = MergeableSegments(segments);
  if (IsFetched(inputs[0])) RefuseHeldPages(inputs);
  SegmentMergeSettings settings{options, slice};
  Job job{.name = "mergesegs"};
  for (size_t table = 0; table < kMergedTables; ++table) {
    const MergedTableSpec& spec = kMergedSpecs[table];
    const auto kind =
        spec.is_sorted && !options.normalize ? JobInput::Kind::kSorted : JobInput::Kind::kMapped;
    for (size_t segment = 0; segment < inputs.size(); ++segment) {
      if (!IsDirectory(JoinPath(inputs[segment], spec.name))) continue;
      job.inputs.push_back({kind, JoinPath(inputs[segment], spec.name), spec.java_class});
      settings.origins.emplace_back(static_cast<MergedTable>(table), segment);
      settings.has_table[table] = true;
    }
  }
  // A slice has an exact size, and a fetch list must keep each host in one part.
  job.partitions = slice > 0 || !IsFetched(inputs[0]) ? 1 : PartitionsForTables(job.inputs, runner);

  CreateDirectories(directory);
  const DirectoryLock lock(directory);
  const ScratchDirectory work(JoinPath(directory, ".mergesegs"));
  settings.name = BaseName(NextSegmentPath(directory));
  // NextSegmentPath takes no notice of slices' names.
  while (Exists(JoinPath(directory, settings.NameOfSlice(0)))) settings.name += "-1";
  SetTasks<DefineSegmentMerge>(job, config, settings);
  runner.Run(job, work.Path());

  const std::optional<std::string> scope = MergedScope(inputs);
  std::vector<std::string> staged;
  for (const std::string& name : ListDirectory(work.Path())) staged.push_back(JoinPath(work.Path(), name));
  if (HasImportMark(inputs[0])) MergeImportMarks(inputs, staged, config);
  std::vector<std::string> merged;
  for (const std::string& segment : staged) {
    if (scope) WriteFile(JoinPath(segment, kScopeFileName), *scope);
    PublishTree(segment, merged.emplace_back(JoinPath(directory, BaseName(segment))));
  }
  return merged;
}

}  // namespace nuthatch
