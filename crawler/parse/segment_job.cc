#include "crawler/parse/segment_job.h"

#include "base/pack.h"
#include "crawler/url/scope.h"

namespace nuthatch {
namespace {

constexpr std::string_view kTaskNotes = "notes";

std::optional<std::string> ScopeTextOf(const std::string& segment) {
  const std::string path = JoinPath(segment, kScopeFileName);
  return Exists(path) ? std::optional(ReadFile(path)) : std::nullopt;
}

}  // namespace

LocalSegment::LocalSegment(const std::string& segment, const std::string& scratch, size_t task)
    : task_(task),
      scratch_(JoinPath(scratch, "segment-" + std::to_string(task))),
      path_(JoinPath(scratch_.Path(), BaseName(AbsolutePath(segment)))),
      scope_(ScopeTextOf(segment)) {
  CreateDirectories(path_);
  if (scope_) WriteFile(JoinPath(path_, kScopeFileName), *scope_);
}

void LocalSegment::Leave(SegmentTaskNote note, const std::string& output) const {
  if (std::optional<std::string> scope = ScopeTextOf(path_); scope != scope_) note.scope = std::move(scope);
  CreateDirectories(JoinPath(output, kTaskNotes));
  WriteFile(JoinPath(JoinPath(output, kTaskNotes), PartName(task_)), Pack(note));
}

std::vector<SegmentTaskNote> RunSegmentJob(const Job& job, const std::string& segment,
                                           const SegmentTables& tables, JobRunner& runner) {
  const ScratchDirectory work(JoinPath(segment, ".commit"));
  runner.Run(job, work.Path());
  const std::string directory = JoinPath(work.Path(), kTaskNotes);
  std::vector<SegmentTaskNote> notes;
  std::optional<Scope> scope;
  for (const std::string& name : ListDirectory(directory)) {
    const std::string path = JoinPath(directory, name);
    SegmentTaskNote& note = notes.emplace_back(Unpack<SegmentTaskNote>(ReadFile(path)));
    if (!note.scope) continue;
    Scope widened = Scope::Parse(*std::exchange(note.scope, std::nullopt), path);
    scope ? scope->Merge(widened) : static_cast<void>(scope.emplace(std::move(widened)));
  }
  if (scope) ReplaceFile(JoinPath(segment, kScopeFileName), scope->Serialize());
  tables.Publish(work.Path(), segment);
  return notes;
}

}  // namespace nuthatch
