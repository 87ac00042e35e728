#include "cli/export/changes/export_ledger.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

constexpr uint8_t kExportMarkVersion = 1;
constexpr std::string_view kExportTimesFile = "times";
constexpr std::string_view kExportTimesHeader = "nuthatch-exports 1";

}  // namespace

ExportMark ExportMark::Read(DataInput& in) {
  in.Version("ExportMark", 1, kExportMarkVersion);
  return {static_cast<uint64_t>(in.Long()), in.Long()};
}

void ExportMark::Write(DataOutput& out) const {
  out.Byte(kExportMarkVersion);
  out.Long(static_cast<int64_t>(fingerprint));
  out.Long(changed);
}

ExportLedger::ExportLedger(std::string directory, const std::string& spare_scratch)
    : directory_(std::move(directory)), writable_(MayWriteIn(directory_)) {
  if (writable_) CreateDirectories(directory_);
  // On HDFS a lock has to be written.
  if (writable_ || (!IsRemote(directory_) && Exists(directory_)))
    lock_ = DirectoryClaim::Await(directory_, "Waiting for another export of this crawl to end");
  scratch_.emplace(writable_ ? JoinPath(directory_, ".work") : spare_scratch);
  if (Exists(Table())) ReadTimes();
  now_ = std::max(NowMillis(), times_.empty() ? 0 : times_.back() + 1);
}

std::string ExportLedger::Table() const { return JoinPath(directory_, kCurrent); }

void ExportLedger::ReadTimes() {
  const std::string path = JoinPath(Table(), kExportTimesFile);
  const std::string text = ReadFile(path);
  const std::vector<std::string_view> lines = Split(text, '\n');
  if (lines.size() < 2 || lines[0] != kExportTimesHeader)
    throw CorruptError(path, 0, "not a list of exports");
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::optional<int64_t> time = ParseInt(lines[i]);
    if (!time || (i > 1 && *time <= times_.back()))
      throw CorruptError(path, lines[i].data() - text.data(), "not a later time");
    times_.push_back(*time);
  }
}

void ExportLedger::Publish(const std::string& marks) {
  std::string text(kExportTimesHeader);
  for (const int64_t time : times_) text += fmt::format("\n{}", time);
  WriteFile(JoinPath(marks, kExportTimesFile), text + fmt::format("\n{}\n", now_));
  const std::string next = JoinPath(Scratch(), kCurrent);
  try {
    Rename(marks, next);
  } catch (const Error&) {
    CopyTree(marks, next);  // The export is on another file system.
  }
  PublishTree(next, Table());
}

}  // namespace nuthatch
