#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

// The tables that an index of a crawl keeps from its last run. They save work and explain. They need not be
// published with the shards: unless their cover names the current manifest, an entry counts only while the
// index has a document with its fingerprint.

namespace nuthatch::indexer {

inline constexpr std::string_view kNotebookDirectory = "pages-1";  // The number is the format's.

inline constexpr std::string_view kEntriesTable = "entries";   // PageEntry
inline constexpr std::string_view kLeftOutTable = "left-out";  // LeftOutPage
// Duplicate, not sorted.
inline constexpr std::string_view kByCanonicalTable = "by-canonical";
inline constexpr std::string_view kByTextTable = "by-text";
// An empty file, there if the run looked for near copies too.
inline constexpr std::string_view kNearMark = "near";

inline std::string NotebookTable(const std::string& index, std::string_view table) {
  return index + '/' + std::string(kNotebookDirectory) + '/' + std::string(table);
}

// Says that a notebook's entries list every document of one generation, each with its place there. Its file
// has a line with the manifest's hash, one with the number of entries, and one for each segment.
struct NotebookCover {
  // Empty unless the index's notebook has one for the current manifest.
  static std::optional<NotebookCover> ReadCurrent(const std::string& index);

  // For the index's current manifest.
  void Write(const std::string& notebook, const std::string& index) const;

  int64_t entries = 0;
  std::set<std::string> segments;  // The names of those that the last run with any was given.
};

}  // namespace nuthatch::indexer
