#include "segment/new_segment.h"

#include <vector>

#include "base/directory.h"
#include "segment/layout.h"

namespace nuthatch {

std::string PublishSegment(const std::string& from, const std::string& directory,
                           std::string_view wished_name) {
  const std::vector<std::string> names = ListDirectory(directory);
  const bool sorts_last = !wished_name.empty() && (names.empty() || names.back() < wished_name);
  std::string path = sorts_last ? JoinPath(directory, wished_name) : NextSegmentPath(directory);
  while (!RenameUnlessTaken(from, path)) path = NextSegmentPath(directory);
  SyncPath(directory);
  return path;
}

}  // namespace nuthatch
