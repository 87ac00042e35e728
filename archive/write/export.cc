#include "archive/write/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "archive/write/warc_job.h"
#include "base/directory.h"
#include "base/join_files.h"
#include "base/new_directory.h"
#include "base/progress.h"
#include "crawler/read/sorted_scan.h"
#include "segment/layout.h"

namespace nuthatch::archive {
namespace {

std::vector<std::string> SegmentsWithContent(std::vector<std::string> segments) {
  std::erase_if(segments, [](const std::string& segment) {
    RequireSegment(segment);
    if (IsFetched(segment) && Exists(JoinPath(segment, kContent))) return false;
    Warn(fmt::format("{} has no fetched content, and is left out", segment));
    return true;
  });
  if (segments.empty()) throw Error("there is no segment with content to write");
  return segments;
}

void WriteWarcHere(const std::vector<std::string>& segments, const WarcOptions& options,
                   WarcWriter::Sink sink, WarcSummary& summary) {
  WarcWriter writer(std::move(sink), options.gzip);
  writer.Add(InfoRecord(NowMillis()));
  Progress progress("warc", "pages");
  for (const std::string& segment : segments) {
    const auto removals = shard::Removals::Load(AbsolutePath(JoinPath(segment, "..")));
    SegmentPages pages(PageDetails::Of(segment, options), removals, options, writer, summary);
    ScanInOrder(JoinPath(segment, kContent), Content::kJavaClass,
                [&](std::string_view url, std::string_view bytes) {
                  pages.Add(url, bytes);
                  progress.Add(1);
                });
  }
  writer.Flush();
}

void WriteToStandardOutput(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
    ThrowSystemError("write", "standard output");
}

}  // namespace

WarcSummary ExportWarc(const std::string& output, const std::vector<std::string>& segments,
                       WarcOptions options, const Config& config) {
  const std::vector<std::string> sources = SegmentsWithContent(segments);
  const bool is_file = output.ends_with(".warc") || output.ends_with(".warc.gz");
  if (is_file && options.gzip && !output.ends_with(".gz"))
    throw UsageError("with -gzip, name the file .warc.gz");
  options.gzip |= output.ends_with(".warc.gz");

  WarcSummary summary{.file = output};

  const auto write_in = [&](const std::string& directory) {
    if (IsRemote(output) && std::ranges::all_of(sources, IsRemote))
      return RunWarcJob(sources, options, is_file, directory, config, summary);
    OutputFile file(JoinPath(directory, WarcPartName(0, options)));
    WriteWarcHere(sources, options, [&](std::string_view bytes) { file.Write(bytes); }, summary);
    file.Sync();
    return std::vector{file.Path()};
  };

  if (output == "-") {
    WriteWarcHere(sources, options, WriteToStandardOutput, summary);
  } else if (is_file) {
    RequireJoinable(output);
    const DirectoryLock lock = ClaimStaging(output);
    const ScratchDirectory scratch(StagingPath(output));
    if (Exists(output)) throw Error(fmt::format("{} exists already; remove it or name another file", output));
    const std::vector<std::string> files = write_in(scratch.Path());
    if (files.size() > 1) JoinRemoteFiles(files[0], {files.begin() + 1, files.end()});
    Rename(files[0], output);
    SyncPath(ParentPath(output));
  } else {
    WriteNewDirectory(output, [&](const std::string& staged) {
      if (write_in(staged).size() == 1) summary.file = JoinPath(output, WarcPartName(0, options));
    });
  }
  return summary;
}

}  // namespace nuthatch::archive
