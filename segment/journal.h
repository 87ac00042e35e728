#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace nuthatch {

// An append-only file of checksummed entries. An entry that a crash tore is dropped when the journal is next
// opened. Not thread-safe.
class Journal {
 public:
  // Creates the file, or goes on after its last whole entry.
  explicit Journal(const std::string& path);

  const std::string& Path() const { return file_.Path(); }

  void Append(std::string_view entry);
  void Flush() { file_.Flush(); }
  void Sync() { file_.Sync(); }

  // Calls `visit(offset, entry)` for each flushed entry in order, and throws if one is damaged. Thread-safe.
  void Replay(const std::function<void(uint64_t, std::string_view)>& visit) const;

 private:
  OutputFile file_;
};

}  // namespace nuthatch
