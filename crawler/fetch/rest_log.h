#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace nuthatch {

// Keeps hosts' rests in a segment as they begin, so that the next process finishes them, even after a kill.
// The caller holds the segment's lock.
class RestLog {
 public:
  // What is left of each rest that `segment` or one beside it records.
  static std::map<std::string, int64_t> ReadAround(const std::string& segment);

  // Whether the segment's own log has a rest that is not over.
  static bool IsResting(const std::string& segment);

  static std::string PathIn(const std::string& segment);

  // Logs may be joined, and a host's last line holds.
  static std::string Line(std::string_view host, int64_t rest, bool in_flight);

  explicit RestLog(const std::string& segment);

  bool IsOf(const std::string& segment) const { return path_ == PathIn(segment); }

  // Takes what HostSchedule::Observer is told.
  void Note(std::string_view host, int64_t rest, bool in_flight);

  // Drops the rests that are over, and the file if they all are.
  void Compact();

 private:
  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace nuthatch
