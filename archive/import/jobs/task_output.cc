#include "archive/import/jobs/task_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/parallel.h"
#include "segment/layout.h"
#include "segment/segment_writer.h"

namespace nuthatch::archive {
namespace {

constexpr std::string_view kTaskSegmentsOutput = "segments";
constexpr std::string_view kTaskReportsOutput = "reports";
constexpr std::string_view kTaskRevisitsOutput = "revisits";

// The driver's requests are small, and wait on the network.
constexpr size_t kRequestsAtOnce = 16;

std::string SegmentFromLast(const std::string& output, size_t steps_back) {
  return JoinPath(JoinPath(output, kTaskSegmentsOutput), std::to_string(steps_back));
}

void CopyAsPart(const std::string& from, const std::string& segment, size_t part, size_t partitions) {
  const std::string only_part = PartName(0);
  for (const std::string_view table : {kContent, kParseText, kParseData, kCrawlParse, kCrawlFetch}) {
    CreateDirectories(JoinPath(segment, table));
    for (std::string name : ListDirectory(JoinPath(from, table))) {
      const std::string source = JoinPath(JoinPath(from, table), name);
      name.replace(name.find(only_part), only_part.size(), PartName(part));  // A checksum file's name too.
      CopyTree(source, JoinPath(JoinPath(segment, table), name));
    }
  }
  CopyTree(JoinPath(from, kImportedMark), PrepareImportMark(segment, part, partitions));
}

struct ImportTaskReport {
  static ImportTaskReport Read(DataInput& in) {
    const auto count = [&in] { return static_cast<uint64_t>(in.Long()); };
    return {count(),
            {.stored = {count(), count(), count(), {}, ParseReport::Read(in)},
             .findings = {count(), Tally::Read(in), Tally::Read(in)},
             .waiting_revisits = count()}};
  }

  void Write(DataOutput& out) const {
    const auto& [stored, findings, open_files, waiting_revisits] = summary;
    for (const uint64_t count : {segments, stored.added, stored.known, stored.self_redirects})
      out.Long(count);
    stored.parse.Write(out);
    out.Long(findings.damaged);
    findings.passed_over.Write(out);
    findings.cut.Write(out);
    out.Long(waiting_revisits);
  }

  uint64_t segments;
  ImportSummary summary;
};

}  // namespace

void WriteTaskOutput(const ImportSummary& summary, const ReduceTask& task, size_t partitions) {
  const std::vector<std::string>& segments = summary.stored.segments;
  for (size_t i = 0; i < segments.size(); ++i) {
    CopyAsPart(segments[i], SegmentFromLast(task.directory, segments.size() - 1 - i), task.partition,
               partitions);
    RemoveAll(segments[i]);
  }
  WriteFile(task.OutputPart(kTaskReportsOutput), Encode(ImportTaskReport{segments.size(), summary}));
}

std::string RevisitJournalOf(const ReduceTask& task) { return task.OutputPart(kTaskRevisitsOutput); }

ImportJobOutput ImportJobOutput::Complete(const std::string& directory, size_t partitions) {
  const auto part_of = [&](std::string_view name, size_t part) {
    return JoinPath(JoinPath(directory, name), PartName(part));
  };
  ImportJobOutput output;
  std::vector<uint64_t> counts;
  for (size_t part = 0; part < partitions; ++part) {
    const auto [segments, summary] = Decode<ImportTaskReport>(ReadFile(part_of(kTaskReportsOutput, part)));
    counts.push_back(segments);
    output.summary.Merge(summary);
    if (summary.waiting_revisits > 0) output.revisit_journals.push_back(part_of(kTaskRevisitsOutput, part));
  }
  const auto [fewest, most] = std::ranges::minmax(counts);
  for (size_t i = most; i-- > 0;) output.segments.push_back(SegmentFromLast(directory, i));
  if (fewest == most) return output;

  const ScratchDirectory empty(CreateTemporaryDirectory());
  SegmentWriter(empty.Path(), {}).Commit();
  WriteFile(JoinPath(empty.Path(), kImportedMark), {});
  const auto fill = [&, most = most](size_t part) {
    for (size_t i = counts[part]; i < most; ++i)
      CopyAsPart(empty.Path(), SegmentFromLast(directory, i), part, partitions);
  };
  ParallelFor(partitions, fill, kRequestsAtOnce);
  return output;
}

}  // namespace nuthatch::archive
