#include "archive/import/import.h"

#include <fmt/core.h>

#include <filesystem>

#include "archive/import/jobs/import_by_jobs.h"
#include "archive/import/revisits.h"
#include "base/progress.h"
#include "base/strings.h"
#include "mapreduce/runner.h"

namespace nuthatch::archive {
namespace {

// Heritrix and warcprox drop this ending when they close a file.
constexpr std::string_view kOpenEnding = ".open";

bool IsArchiveName(std::string_view path) {
  const std::string lower = ToLowerAscii(path);
  std::string_view name = lower;
  for (const std::string_view ending : {kOpenEnding, std::string_view(".gz")}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  return name.ends_with(".warc") || name.ends_with(".arc") || name.ends_with(".jsonl") ||
         name.ends_with(".ndjson");
}

void AddArchivesUnder(const std::string& directory, std::vector<std::string>& files) {
  for (const std::string& name : ListDirectory(directory)) {
    const std::string path = JoinPath(directory, name);
    if (name.starts_with('.')) continue;
    if (!IsDirectory(path)) {
      if (IsArchiveName(name)) files.push_back(path);
    } else if (IsRemote(path) || !std::filesystem::is_symlink(path)) {
      AddArchivesUnder(path, files);
    }
  }
}

std::vector<std::string> ClosedFiles(const std::vector<std::string>& paths, Tally& open_files) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const size_t before = files.size();
    path != "-" && IsDirectory(path) ? AddArchivesUnder(path, files) : files.push_back(path);
    if (files.size() == before) Warn(fmt::format("{} has no .warc, .arc or .jsonl files", path));
  }
  std::erase_if(files, [&](const std::string& file) {
    if (file.ends_with(kOpenEnding)) open_files.Add(file);
    return file.ends_with(kOpenEnding);
  });
  return files;
}

// 0 if there is a pipe among them.
uint64_t TotalBytes(const std::vector<std::string>& files) {
  uint64_t total = 0;
  bool known = true;
  for (const std::string& file : files) {
    if (file == "-" || (Exists(file) && !ArchiveSource::Of(file).time)) {
      known = false;
    } else {
      total += InputFile(file).Size();
    }
  }
  return known ? total : 0;
}

// Feeds an importer in this process.
class DirectSink final : public CaptureSink {
 public:
  DirectSink(Importer& importer, Revisits& revisits, uint64_t total_bytes)
      : importer_(importer), revisits_(revisits), progress_("import", "bytes", total_bytes) {}

  void Add(Capture capture) override { importer_.Add(std::move(capture)); }
  void AddRevisit(const Record& record) override { revisits_.Add(record); }
  void Advance(uint64_t bytes) override { progress_.Add(bytes); }

 private:
  Importer& importer_;
  Revisits& revisits_;
  Progress progress_;
};

ImportSummary ImportDirectly(const std::string& segments_directory, const std::vector<std::string>& files,
                             uint64_t total_bytes, const Config& config) {
  ImportSummary summary;
  Importer importer(segments_directory, config);
  Revisits revisits(importer);
  DirectSink sink(importer, revisits, total_bytes);
  for (const std::string& file : files)
    summary.findings.Merge(
        ImportFile(file, ArchiveSource::Of(file), importer.Encoder().MaxBodyBytes(), sink));
  importer.Commit();
  summary.waiting_revisits = revisits.Finish();
  importer.Commit();
  summary.stored = importer.Report();
  return summary;
}

}  // namespace

void ImportSummary::Merge(const ImportSummary& other) {
  stored.Merge(other.stored);
  findings.Merge(other.findings);
  open_files.Merge(other.open_files);
  waiting_revisits += other.waiting_revisits;
}

std::string ImportSummary::Describe() const {
  constexpr size_t kMaxListed = 10;
  std::string text = fmt::format("Imported: {}\n", WithCommas(stored.added));
  if (stored.known > 0) text += fmt::format("Imported before: {}\n", WithCommas(stored.known));
  if (stored.self_redirects > 0) {
    text += fmt::format("Redirects to the same page, left out: {}\n", WithCommas(stored.self_redirects));
  }
  text += fmt::format("Parsed: {}\n{}", WithCommas(stored.parse.parsed), stored.parse.DescribeLosses());
  text += findings.cut.Describe("Cut short") + findings.passed_over.Describe("Records passed over");
  if (waiting_revisits > 0) {
    text += fmt::format("Revisits that wait for the capture they repeat: {}\n", WithCommas(waiting_revisits));
  }
  text += open_files.Describe("Files still open, left for a later import");
  const size_t unlisted = stored.segments.size() - std::min(stored.segments.size(), kMaxListed);
  if (unlisted > 0) text += fmt::format("New segments: {}, of which the last are\n", stored.segments.size());
  for (size_t i = unlisted; i < stored.segments.size(); ++i)
    text += fmt::format("Segment: {}\n", stored.segments[i]);
  return text;
}

ImportSummary ImportArchives(const std::string& segments_directory, const std::vector<std::string>& paths,
                             const Config& config) {
  Tally open_files;
  const std::vector<std::string> files = ClosedFiles(paths, open_files);
  const uint64_t total_bytes = TotalBytes(files);
  Runner runner(config, segments_directory);
  ImportSummary summary = IsRemote(segments_directory)
                              ? ImportByJobs(segments_directory, files, config, runner)
                              : ImportDirectly(segments_directory, files, total_bytes, config);
  summary.open_files = std::move(open_files);
  return summary;
}

}  // namespace nuthatch::archive
