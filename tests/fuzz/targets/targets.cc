#include "tests/fuzz/targets/targets.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/directory.h"
#include "base/error.h"

namespace nuthatch::fuzz {

Target FindTarget(std::string_view name) {
  const std::map<std::string_view, Target> targets = {
      {"archive", FuzzArchive}, {"config", FuzzConfig},   {"query", FuzzQuery},
      {"records", FuzzRecords}, {"robots", FuzzRobots},   {"sequence", FuzzSequence},
      {"shard", FuzzShard},     {"sitemap", FuzzSitemap}, {"url", FuzzUrl}};
  if (!targets.contains(name)) throw Error(fmt::format("no fuzz target \"{}\"", name));
  return targets.at(name);
}

void RunTarget(Target target, std::string_view bytes) {
  try {
    target(bytes);
  } catch (const Error& error) {
    Require(*error.what() != '\0', "a refusal gives its cause");
  }
}

void Require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

std::string ScratchFile(std::string_view name, std::string_view bytes) {
  static const ScratchDirectory folder(CreateTemporaryDirectory());
  std::string path = JoinPath(folder.Path(), name);
  if (name.contains('/')) CreateDirectories(ParentPath(path));
  WriteFile(path, bytes);
  return path;
}

std::map<std::string, std::string_view> UnpackFiles(std::string_view bytes) {
  constexpr std::string_view kStart = "\n==> ";
  constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
  std::map<std::string, std::string_view> files;
  while (bytes.starts_with(kStart)) {
    bytes.remove_prefix(kStart.size());
    const std::string_view file = bytes.substr(0, bytes.find(kStart));
    bytes.remove_prefix(file.size());
    const size_t end = file.find_first_not_of(kNameCharacters);
    if (end != std::string_view::npos && end > 2) files.emplace(file.substr(0, end), file.substr(end + 1));
  }
  return files;
}

}  // namespace nuthatch::fuzz
