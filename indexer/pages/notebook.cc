#include "indexer/pages/notebook.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/strings.h"
#include "shard/manifest.h"

namespace nuthatch::indexer {
namespace {

constexpr std::string_view kCoverFile = "cover";

std::string HashOfManifest(const std::string& index) {
  return shard::ContentHash(ReadFile(JoinPath(index, shard::kManifestFile)));
}

}  // namespace

std::optional<NotebookCover> NotebookCover::ReadCurrent(const std::string& index) {
  const std::string path = NotebookTable(index, kCoverFile);
  if (!Exists(path) || !Exists(NotebookTable(index, kEntriesTable)) || !shard::HasManifest(index)) return {};
  const std::string text = ReadFile(path);
  const std::vector<std::string_view> lines = Split(text, '\n');
  if (lines.size() < 2 || lines[0] != HashOfManifest(index)) return {};
  const std::optional<int64_t> entries = ParseInt(lines[1]);
  if (!entries) return {};
  NotebookCover cover{*entries};
  for (size_t i = 2; i < lines.size(); ++i) cover.segments.emplace(lines[i]);
  return cover;
}

void NotebookCover::Write(const std::string& notebook, const std::string& index) const {
  std::string text = fmt::format("{}\n{}\n", HashOfManifest(index), entries);
  for (const std::string& name : segments) text += name + '\n';
  WriteFile(JoinPath(notebook, kCoverFile), text);
}

}  // namespace nuthatch::indexer
