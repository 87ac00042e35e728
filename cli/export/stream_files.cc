#include "cli/export/stream_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"

namespace nuthatch {

StreamFiles::StreamFiles(Arguments& arguments) : paths_(arguments.Values("file")) {
  for (const std::string& list : arguments.Values("files")) {
    for (const std::string_view path : Split(list, ',')) paths_.emplace_back(path);
  }
  std::set<std::string> names;
  for (const std::string& path : paths_) {
    if (IsDirectory(path)) throw UsageError(fmt::format("-files takes files, and {} is a directory", path));
    FileSize(path);
    if (!names.insert(BaseName(path)).second)
      throw UsageError(fmt::format("-files has two files named {}", BaseName(path)));
  }
}

void StreamFiles::Gather(bool for_cluster) {
  for_cluster_ = for_cluster;
  if (paths_.empty()) return;
  const std::string& directory = copies_.emplace(CreateTemporaryDirectory()).Path();
  for (std::string& path : paths_) {
    const std::string original = std::exchange(path, JoinPath(directory, BaseName(path)));
    if (IsRemote(original)) {
      CopyTree(original, path);
      std::filesystem::permissions(path, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
    } else {
      std::filesystem::create_symlink(AbsolutePath(original), path);
    }
  }
}

void StreamFiles::Prepare(ChildProcess::Options& command) const {
  if (for_cluster_) {
    for (const std::string_view word : Split(command.command, ' ')) {
      std::error_code ignored;
      if (word.starts_with('/') || !std::filesystem::is_regular_file(word, ignored)) continue;
      const std::string name = std::filesystem::path(word).lexically_normal();
      if (std::ranges::any_of(paths_, [&](const std::string& path) { return BaseName(path) == name; }))
        continue;
      Warn(fmt::format("{} names {}, which its tasks will not have; with -files {} they have it as ./{}",
                       command.role, word, word, BaseName(word)));
    }
  } else if (copies_) {
    command.environment.push_back("NUTCH_FILES=" + copies_->Path());
    command.command = R"(cd "$NUTCH_FILES" || exit; )" + command.command;
  }
}

}  // namespace nuthatch
