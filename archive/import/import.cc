#include "archive/import/import.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/strings.h"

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
    } else if (!std::filesystem::is_symlink(path)) {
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
    if (file == "-" || (Exists(file) && !std::filesystem::is_regular_file(file))) {
      known = false;
    } else {
      total += InputFile(file).Size();
    }
  }
  return known ? total : 0;
}

}  // namespace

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
  ImportSummary summary;
  const std::vector<std::string> files = ClosedFiles(paths, summary.open_files);
  Progress progress("import", "bytes", TotalBytes(files));
  Importer importer(segments_directory, config);
  Revisits revisits(importer);
  for (const std::string& file : files) ImportFile(file, importer, revisits, progress, summary.findings);
  importer.Commit();
  summary.waiting_revisits = revisits.Finish();
  importer.Commit();
  summary.stored = importer.Report();
  return summary;
}

}  // namespace nuthatch::archive
