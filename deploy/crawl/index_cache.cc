#include "deploy/crawl/index_cache.h"

namespace nuthatch::deploy {
namespace {

// On disk. That is about a million keys, and so tables of 128 million records.
constexpr uint64_t kMostIndexBytesKept = 8 << 20;
constexpr size_t kMostIndexesKept = 256;

bool IsSameFile(const FileFacts& a, const FileFacts& b) {
  return a.id == b.id && a.modified_nanos == b.modified_nanos && a.size == b.size;
}

}  // namespace

std::shared_ptr<const MapFileIndex> MapFileIndexCache::Get(const std::string& directory,
                                                           const FileFacts& facts) {
  std::shared_ptr<const MapFileIndex> index = Find(directory, facts);
  const bool is_new = index == nullptr;
  if (is_new) index = std::make_shared<const MapFileIndex>(directory);
  const std::optional<FileFacts> now = Examine(JoinPath(directory, "index"));
  if (!now || !IsSameFile(*now, facts)) return nullptr;
  if (is_new) Keep(directory, {facts, index});
  return index;
}

std::shared_ptr<const MapFileIndex> MapFileIndexCache::Find(const std::string& directory,
                                                            const FileFacts& facts) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(directory);
  return found != entries_.end() && IsSameFile(found->second.facts, facts) ? found->second.index : nullptr;
}

void MapFileIndexCache::Keep(const std::string& directory, Entry entry) {
  const std::lock_guard lock(mutex_);
  entries_.erase(directory);
  uint64_t bytes = entry.facts.size;
  for (const auto& [name, other] : entries_) bytes += other.facts.size;
  if (bytes > kMostIndexBytesKept || entries_.size() == kMostIndexesKept) entries_.clear();
  entries_.emplace(directory, std::move(entry));
}

}  // namespace nuthatch::deploy
