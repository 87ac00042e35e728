#include "base/directory.h"
#include "crawler/import/catalog.h"
#include "mapreduce/recipe.h"
#include "mapreduce/runner.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {
namespace {

using KeyAndTime = std::pair<CatalogKey, int64_t>;

class MarkMapper final : public Mapper {
 public:
  void Map(std::string_view, std::string_view file, Emitter& out) override {
    ForEachMarkEntry(std::string(file), [&](std::string_view url, CatalogKey key, int64_t time) {
      out.Emit(url, Pack(KeyAndTime(key, time)));
    });
  }
};

// The job's first inputs are the merged segments' fetches, which say where each URL went.
class MarkReducer final : public Reducer {
 public:
  MarkReducer(ReduceTask task, size_t partitions, size_t segments)
      : task_(std::move(task)), partitions_(partitions), writers_(segments) {}

  void Reduce(std::string_view url, Values& values) override {
    if (!values.Next() || values.Input() == Values::kEmitted) return;
    CatalogWriter& home = writers_[values.Input()];
    const uint64_t offset = home.AddUrl(url);
    while (values.Next()) {
      if (values.Input() != Values::kEmitted) continue;
      const auto [key, time] = Unpack<KeyAndTime>(values.Value());
      home.Add({key, time, offset});
    }
  }

  void Finish() override {
    for (size_t i = 0; i < writers_.size(); ++i)
      writers_[i].Save(
          PrepareImportMark(JoinPath(task_.directory, std::to_string(i)), task_.partition, partitions_));
  }

 private:
  ReduceTask task_;
  size_t partitions_;
  std::vector<CatalogWriter> writers_;
};

void DefineMarkMerge(Job& job, const Config&, size_t segments) {
  job.make_mapper = [](const MapTask&) { return std::make_unique<MarkMapper>(); };
  job.make_reducer = [segments, partitions = job.partitions](const ReduceTask& task) {
    return std::make_unique<MarkReducer>(task, partitions, segments);
  };
}

}  // namespace

void MergeImportMarks(const std::vector<std::string>& sources, const std::vector<std::string>& merged,
                      const Config& config) {
  if (merged.empty()) return;
  Job job{.name = "mergesegs, import marks"};
  for (const std::string& segment : merged)
    job.inputs.push_back({JobInput::Kind::kSorted, JoinPath(segment, kCrawlFetch), CrawlDatum::kJavaClass});
  for (const std::string& source : sources) {
    for (std::string& file : ImportMarkFiles(source))
      job.inputs.push_back({JobInput::Kind::kWhole, std::move(file)});
  }
  if (IsRemote(merged[0])) job.partitions = PartFiles(job.inputs[0].path).size();
  SetTasks<DefineMarkMerge>(job, config, merged.size());

  const ScratchDirectory work(JoinPath(merged[0], ".marks"));
  Runner(config, work.Path()).Run(job, work.Path());
  for (size_t i = 0; i < merged.size(); ++i)
    Rename(JoinPath(JoinPath(work.Path(), std::to_string(i)), kImportedMark),
           JoinPath(merged[i], kImportedMark));
}

}  // namespace nuthatch
