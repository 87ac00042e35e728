#include "archive/import/jobs/import_by_jobs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <functional>
#include <random>

#include "archive/import/jobs/import_jobs.h"
#include "archive/import/jobs/task_output.h"
#include "archive/import/revisits.h"
#include "crawler/import/batch.h"

namespace nuthatch::archive {
namespace {

// The directory whose lock covers taking in and removing the journals.
constexpr std::string_view kRevisitsTurn = ".revisiting";

void SavePipe(const std::string& path, const std::string& name, const std::string& copy) {
  const Descriptor opened = path == "-" ? Descriptor() : Descriptor::Open(path, O_RDONLY);
  OutputFile file(copy);
  std::string bytes(1 << 20, '\0');
  while (const size_t size =
             ReadFully(path == "-" ? STDIN_FILENO : opened.Get(), bytes.data(), bytes.size(), name))
    file.Write({bytes.data(), size});
  file.Close();
}

// `make_job` may keep files in the directory that it is given.
using MakeImportJob = std::function<Job(const Importer::Destination&, const std::string& scratch)>;

ImportSummary RunAndPublish(const std::string& directory, JobRunner& runner, const MakeImportJob& make_job) {
  ImportBatch batch(directory);
  ImportSummary summary;
  try {
    const Job job = make_job({directory, batch.WishedName()}, batch.Path());
    const ScratchDirectory work(JoinPath(batch.Path(), "job"));
    runner.Run(job, work.Path());
    ImportJobOutput output = ImportJobOutput::Complete(work.Path(), job.partitions);
    const std::string prefix =
        fmt::format("{}{}-{:08x}-", kNewRevisitsPrefix, batch.WishedName(), std::random_device()());
    for (const std::string& journal : output.revisit_journals)
      Rename(journal, JoinPath(directory, prefix + BaseName(journal)));
    batch.Adopt(output.segments);
    summary = std::move(output.summary);
  } catch (const Error&) {
    batch.Discard();
    throw;
  }
  summary.stored.segments = batch.Publish();
  return summary;
}

std::vector<std::string> RevisitJournalsIn(const std::string& directory) {
  std::vector<std::string> journals;
  for (const std::string& name : ListDirectory(directory)) {
    if (name == kWaitingRevisits || name.starts_with(kNewRevisitsPrefix))
      journals.push_back(JoinPath(directory, name));
  }
  return journals;
}

ImportSummary ImportWaitingRevisits(const std::string& directory, const Config& config, JobRunner& runner) {
  if (RevisitJournalsIn(directory).empty()) return {};
  const std::string turn = JoinPath(directory, kRevisitsTurn);
  CreateDirectories(turn);
  const DirectoryClaim claim =
      DirectoryClaim::Await(turn, "Waiting for another import to look up its revisits");
  const std::vector<std::string> journals = RevisitJournalsIn(directory);
  if (journals.empty()) return {};
  ImportSummary summary = RunAndPublish(directory, runner, [&](const auto& destination, const std::string&) {
    return MakeRevisitJob(journals, destination, config, runner);
  });
  for (const std::string& journal : journals) RemoveAll(journal);
  return summary;
}

}  // namespace

ImportSummary ImportByJobs(const std::string& segments_directory, const std::vector<std::string>& files,
                           const Config& config, JobRunner& runner) {
  // A bad setting should not cost a job.
  static_cast<void>(CaptureEncoder(config));
  static_cast<void>(WorkerProcess(config));
  const std::string directory = PrepareSegmentsDirectory(segments_directory);
  ImportSummary summary{.stored = {.segments = PublishAbandonedImports(directory)}};

  const auto make_job = [&](const Importer::Destination& destination, const std::string& scratch) {
    std::vector<std::string> readable = files;
    std::vector<ArchiveSource> sources;
    for (std::string& file : readable) {
      const ArchiveSource& source = sources.emplace_back(ArchiveSource::Of(file));
      if (source.time) continue;
      const std::string pipe = std::exchange(file, JoinPath(scratch, fmt::format("pipe-{}", sources.size())));
      SavePipe(pipe, source.name, file);
    }
    return MakeArchiveJob(readable, sources, destination, config, runner);
  };
  if (!files.empty()) summary.Merge(RunAndPublish(directory, runner, make_job));
  summary.waiting_revisits = 0;  // The next job counts them again.
  summary.Merge(ImportWaitingRevisits(directory, config, runner));
  return summary;
}

}  // namespace nuthatch::archive
