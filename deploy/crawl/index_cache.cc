#include "deploy/crawl/index_cache.h"

#include <algorithm>

namespace nuthatch::deploy {
namespace {

// On disk. That is about a million keys, and so tables of 128 million records.
constexpr uint64_t kMostIndexBytesKept = 8 << 20;

uint64_t RoomFor(const FileFacts& index) { return std::max<uint64_t>(index.size, 1024); }

bool IsSameFile(const FileFacts& a, const FileFacts& b) {
  return a.id == b.id && a.modified_nanos == b.modified_nanos && a.size == b.size;
}

}  // namespace

std::shared_ptr<const MapFileIndex> MapFileIndexCache::Get(const std::string& directory) {
  const auto facts = IsRemote(directory) ? std::nullopt : Examine(JoinPath(directory, "index"));
  if (auto kept = facts ? Find(directory, *facts) : nullptr) return kept;
  auto index = std::make_shared<const MapFileIndex>(directory);
  if (facts) Keep(directory, {*facts, index});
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
  Forget(directory);
  bytes_ += RoomFor(entry.facts);
  // Each request goes through all segments in turn, so the least recently used would be the next one needed.
  while (bytes_ > kMostIndexBytesKept && !entries_.empty())
    Forget(std::next(entries_.begin(), static_cast<ptrdiff_t>(chance_() % entries_.size()))->first);
  entries_.emplace(directory, std::move(entry));
}

void MapFileIndexCache::Forget(const std::string& directory) {
  const auto found = entries_.find(directory);
  if (found == entries_.end()) return;
  bytes_ -= RoomFor(found->second.facts);
  entries_.erase(found);
}

}  // namespace nuthatch::deploy
