#include "cli/check/replacement.h"

#include <fmt/core.h>

#include "base/clock.h"

namespace nuthatch {

Replacement::Replacement(const std::string& store)
    : directory_(JoinPath(ParentPath(store), fmt::format(".damaged/{}-{}", BaseName(store), NowMillis()))),
      scratch_(JoinPath(ParentPath(store), fmt::format(".{}.repair", BaseName(store)))) {
  CreateDirectories(directory_);
  for (const std::string& made : {directory_, ParentPath(directory_)}) SyncPath(ParentPath(made));
}

Replacement::~Replacement() {
  RemoveIfEmpty(directory_);
  RemoveIfEmpty(ParentPath(directory_));
}

std::string Replacement::Publish(const std::string& target) const {
  const std::string kept = Path(BaseName(target));
  Rename(Scratch(BaseName(target)), kept);
  PublishTree(kept, target);
  SyncPath(directory_);
  return Exists(kept) ? "; the original is kept at " + kept : "";
}

std::string Replacement::SetAside(const std::string& path) const {
  const std::string kept = Path(fmt::format("{}-{}", BaseName(ParentPath(path)), BaseName(path)));
  Rename(path, kept);
  SyncPath(directory_);
  SyncPath(ParentPath(path));
  return "; the original is kept at " + kept;
}

}  // namespace nuthatch
