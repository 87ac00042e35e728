// Each line is "START REST HOST", with both times in milliseconds. A START of 0 marks a request that may
// never have ended, whose rest counts from whenever the line is read. A host's last line holds.

#include "crawler/fetch/rest_log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/clock.h"
#include "base/directory.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

// What lies beside a segment may not be.
bool IsOursToRead(const std::string& path) {
  return IsRemote(path) ? Exists(path) : access(path.c_str(), R_OK) == 0;
}

std::map<std::string, int64_t> ReadRests(const std::string& path) {
  std::map<std::string, int64_t> rests;
  if (!IsOursToRead(path)) return rests;
  std::string text = ReadFile(path);
  text.resize(text.rfind('\n') + 1);  // A crash may have torn the last line.
  const int64_t now = NowMillis();
  for (const std::string_view line : Split(text, '\n')) {
    const std::vector<std::string_view> words = Split(line, ' ');
    if (words.size() != 3) continue;
    const int64_t start = ParseInt(words[0]).value_or(0);
    const int64_t rest = std::clamp<int64_t>(ParseInt(words[1]).value_or(0), 0, INT32_MAX);
    const int64_t passed = start <= 0 ? 0 : std::max<int64_t>(now - start, 0);
    rests[std::string(words[2])] = std::max<int64_t>(rest - passed, 0) * 1000;
  }
  std::erase_if(rests, [](const auto& entry) { return entry.second == 0; });
  return rests;
}

}  // namespace

std::string RestLog::PathIn(const std::string& segment) { return JoinPath(segment, ".rests"); }

// Rounds both times up.
std::string RestLog::Line(std::string_view host, int64_t rest, bool in_flight) {
  return fmt::format("{} {} {}\n", in_flight ? 0 : NowMillis() + 1, (rest + 999) / 1000, host);
}

std::map<std::string, int64_t> RestLog::ReadAround(const std::string& segment) {
  const std::string directory = ParentPath(AbsolutePath(segment));
  std::map<std::string, int64_t> longest;
  for (const std::string& name : ListDirectory(directory)) {
    for (const auto& [host, rest] : ReadRests(PathIn(JoinPath(directory, name)))) {
      longest[host] = std::max(longest[host], rest);
    }
  }
  return longest;
}

bool RestLog::IsResting(const std::string& segment) { return !ReadRests(PathIn(segment)).empty(); }

RestLog::RestLog(const std::string& segment) : path_(PathIn(segment)) { Compact(); }

void RestLog::Note(std::string_view host, int64_t rest, bool in_flight) {
  if (!file_) file_.emplace(path_, Exists(path_) ? FileSize(path_) : 0);
  file_->Write(Line(host, rest, in_flight));
  file_->Flush();
}

void RestLog::Compact() {
  file_.reset();
  std::string text;
  for (const auto& [host, rest] : ReadRests(path_)) text += Line(host, rest, false);
  text.empty() ? RemoveAll(path_) : ReplaceFile(path_, text);
}

}  // namespace nuthatch
