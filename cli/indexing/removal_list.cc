#include "cli/indexing/removal_list.h"

#include <fmt/core.h>

#include <thread>

#include "base/directory.h"
#include "base/error.h"
#include "base/path_lock.h"
#include "base/strings.h"
#include "crawler/url/url.h"
#include "indexer/indexer.h"
#include "indexer/shard_scan.h"

namespace nuthatch {
namespace {

using Removal = shard::Removals::Entry;

// A crawl holds its directory's lock for as long as it runs, so the list has one of its own. Waits for it.
class RemovalListLock {
 public:
  explicit RemovalListLock(const std::string& home) {
    if (!IsRemote(home)) {
      file_ = WaitForFileLock(JoinPath(home, ".removed.lock"));
      return;
    }
    constexpr int kMostTries = 100;
    const std::string directory = JoinPath(home, ".removing");
    CreateDirectories(directory);
    for (int tries = 1; !directory_; ++tries) {
      try {
        directory_.emplace(directory);
      } catch (const Error&) {
        if (tries == kMostTries) throw;
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  }

 private:
  Descriptor file_;
  std::optional<DirectoryLock> directory_;
};

}  // namespace

Removal RemovalFor(const std::string& directory, std::string_view typed, bool is_prefix) {
  std::string text(Trim(typed));
  if (text.empty() || text.find_first_of("\r\n") != std::string::npos) {
    throw UsageError("a URL or a prefix must be one line, and not empty");
  }
  Removal as_typed{text, is_prefix};
  if (!HasHttpScheme(text)) return as_typed;
  // The normal form has no empty query, and without it the prefix would cover more.
  const bool opens_query = is_prefix && text.find('?') == text.size() - 1;
  if (!NormalizeUrl(text)) throw UsageError(fmt::format("\"{}\" is not a well-formed URL", typed));
  if (opens_query) text += '?';
  // Typed without its slash, a host would also cover the hosts whose names start with it.
  if (text == as_typed.text || (is_prefix && text == as_typed.text + '/')) return {text, is_prefix};
  const std::string index = indexer::IndexWithin(directory);
  // Only records have such ids, so a crawl's index is not worth a long search.
  if (indexer::IsLargeAndRemote(index) && indexer::HoldsPages(index)) return {text, is_prefix};
  return indexer::CountCovered(index, {as_typed})[0] > 0 ? as_typed : Removal{text, is_prefix};
}

void ChangeRemovals(const std::string& directory, const std::vector<Removal>& entries, bool undo) {
  const std::string file = shard::Removals::FileOf(directory);
  const RemovalListLock lock(ParentPath(file));
  shard::Removals removals = shard::Removals::Load(directory);
  for (const Removal& entry : entries) {
    if (!undo) {
      removals.Add(entry);
    } else if (!removals.Erase(entry)) {
      const std::optional<Removal> wider = removals.Find(entry.text);
      throw Error(fmt::format("\"{}\" is not on the list{}", entry.Line(),
                              wider ? fmt::format(", but \"{}\" is", wider->Line()) : ""));
    }
  }
  ReplaceFile(file, removals.Text());
}

std::string DescribeRemovals(const std::string& directory, const std::vector<Removal>& entries) {
  const std::string index = indexer::IndexWithin(directory);
  const std::vector<int64_t> counts =
      indexer::IsLargeAndRemote(index) ? std::vector<int64_t>() : indexer::CountCovered(index, entries);
  std::string lines;
  for (size_t i = 0; i < entries.size(); ++i) {
    lines += Printable(entries[i].Line());
    if (!counts.empty())
      lines += fmt::format("\t{} document{}", WithCommas(counts[i]), counts[i] == 1 ? "" : "s");
    lines += '\n';
  }
  return lines;
}

}  // namespace nuthatch
