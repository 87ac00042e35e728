#include "cli/segment_arguments.h"

#include "segment/layout.h"

namespace nuthatch {

TargetAndSegments TakeTargetAndSegments(Arguments& arguments, std::string_view target_name) {
  const std::vector<std::string> directories = arguments.Values("dir");
  std::vector<std::string_view> required;
  if (!target_name.empty()) required.push_back(target_name);
  if (directories.empty()) required.emplace_back("SEGMENT");
  TargetAndSegments taken{.segments = arguments.Rest(required, Arguments::kAnyNumber)};
  if (!target_name.empty()) {
    taken.target = taken.segments.front();
    taken.segments.erase(taken.segments.begin());
  }
  for (const std::string& directory : directories) {
    for (std::string& segment : ListSegments(directory)) taken.segments.push_back(std::move(segment));
  }
  return taken;
}

}  // namespace nuthatch
