#include "archive/import/jobs/import_jobs.h"

#include <fmt/core.h>

#include <set>

#include "archive/import/jobs/shuffle.h"
#include "archive/import/jobs/task_output.h"
#include "archive/import/revisits.h"
#include "base/directory.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"

namespace nuthatch::archive {
namespace {

class ImportReducer final : public Reducer {
 public:
  ImportReducer(const ReduceTask& task, size_t partitions, const Importer::Destination& destination,
                bool completes_revisits, const Config& config)
      : task_(task),
        partitions_(partitions),
        importer_(JoinPath(task.scratch, fmt::format("import-{}", task.partition)), config, destination) {
    if (completes_revisits) originals_.emplace(destination.segments_directory, importer_.Encoder());
  }

  void Reduce(std::string_view, Values& values) override {
    std::set<CatalogKey> waiting_keys;
    while (values.Next()) {
      const ShuffledItem item = ShuffledItem::Of(values.Value());
      if (item.kind == ShuffledItem::Kind::kCapture) {
        importer_.Add(item.ToCapture());
      } else if (item.kind == ShuffledItem::Kind::kFindings) {
        summary_.findings.Merge(item.ToFindings());
      } else if (!(originals_ && ImportRevisit(item.payload, *originals_, importer_)) &&
                 waiting_keys.insert(CatalogKey::OfAlias(item.payload)).second) {
        if (!waiting_) waiting_.emplace(RevisitJournalOf(task_));
        waiting_->Append(item.payload);
        ++summary_.waiting_revisits;
      }
    }
  }

  void Finish() override {
    if (waiting_) waiting_->Sync();
    importer_.Commit();
    summary_.stored = importer_.Report();
    WriteTaskOutput(summary_, task_, partitions_);
    task_.counters["imported"] += static_cast<int64_t>(summary_.stored.added);
    task_.counters["imported before"] += static_cast<int64_t>(summary_.stored.known);
  }

 private:
  ReduceTask task_;
  size_t partitions_;
  Importer importer_;
  std::optional<Originals> originals_;
  std::optional<Journal> waiting_;
  ImportSummary summary_;
};

void SetImportReducer(Job& job, const Config& config, const Importer::Destination& destination,
                      bool completes_revisits) {
  job.make_reducer = [&, partitions = job.partitions, completes_revisits](const ReduceTask& task) {
    return std::make_unique<ImportReducer>(task, partitions, destination, completes_revisits, config);
  };
}

void DefineArchiveImport(Job& job, const Config& config, const std::vector<ArchiveSource>& sources,
                         const Importer::Destination& destination) {
  const CaptureEncoder& encoder = job.Keep(CaptureEncoder(config));
  job.make_mapper = [&](const MapTask& task) {
    return MakeArchiveMapper(task, sources[task.input], encoder);
  };
  SetImportReducer(job, config, destination, false);
}

void DefineRevisitImport(Job& job, const Config& config, const Importer::Destination& destination) {
  const CaptureEncoder& encoder = job.Keep(CaptureEncoder(config));
  job.make_mapper = [&](const MapTask& task) { return MakeRevisitMapper(task, encoder); };
  SetImportReducer(job, config, destination, true);
}

Job JobOverFiles(std::string name, const std::vector<std::string>& files,
                 const std::string& segments_directory, const JobRunner& runner) {
  Job job{.name = std::move(name)};
  uint64_t bytes = 0;
  for (const std::string& file : files) {
    job.inputs.push_back({JobInput::Kind::kWhole, file});
    bytes += FileSize(file);
  }
  // The reducers share out the earlier marks too.
  for (const std::string& segment : ListSegments(segments_directory)) {
    const std::vector<std::string> marks = ImportMarkFiles(segment);
    if (!marks.empty()) bytes += FileSize(marks[0]) * marks.size();
  }
  job.partitions = runner.PartitionsFor(bytes);
  return job;
}

}  // namespace

Job MakeArchiveJob(const std::vector<std::string>& files, const std::vector<ArchiveSource>& sources,
                   const Importer::Destination& destination, const Config& config, const JobRunner& runner) {
  Job job = JobOverFiles("import", files, destination.segments_directory, runner);
  SetTasks<DefineArchiveImport>(job, config, sources, destination);
  return job;
}

Job MakeRevisitJob(const std::vector<std::string>& journals, const Importer::Destination& destination,
                   const Config& config, const JobRunner& runner) {
  Job job = JobOverFiles("import, revisits", journals, destination.segments_directory, runner);
  SetTasks<DefineRevisitImport>(job, config, destination);
  return job;
}

}  // namespace nuthatch::archive
