#include "rpc/node/shard_shelf.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/error.h"

namespace nuthatch::rpc {

void ShardShelf::Add(const std::string& release, std::shared_ptr<const shard::Manifest> manifest,
                     Shard shard) {
  const uint32_t number = shard->number();
  const std::lock_guard lock(mutex_);
  entries_[{release, number}] = {std::move(manifest), std::move(shard)};
}

void ShardShelf::Retire(const std::string& release, uint32_t number) {
  const std::lock_guard lock(mutex_);
  entries_.at({release, number}).retired_at = SteadyMicros();
}

void ShardShelf::CloseRetired() {
  static constexpr int64_t kGraceMicros = 15'000'000;
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [cutoff = SteadyMicros() - kGraceMicros](const auto& entry) {
    return entry.second.retired_at != 0 && entry.second.retired_at < cutoff;
  });
}

searcher::ShardSet ShardShelf::Select(const std::string& release, const ShardNumbers& numbers) const {
  searcher::ShardSet set;
  const std::lock_guard lock(mutex_);
  for (const uint32_t number : numbers) {
    const auto found = entries_.find({release, number});
    if (found == entries_.end() || (!set.shards.empty() && number <= set.shards.back()->number())) {
      throw Error(fmt::format("this node does not hold {} of that generation", shard::ShardName(number)));
    }
    set.manifest = found->second.manifest;
    set.shards.push_back(found->second.shard);
  }
  if (set.shards.empty()) throw Error("the question names no shard");
  return set;
}

std::vector<Holding> ShardShelf::Holdings() const {
  std::vector<Holding> holdings;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, entry] : entries_) {
    if (entry.retired_at != 0) continue;
    if (holdings.empty() || holdings.back().release != key.first) {
      holdings.push_back({key.first, entry.manifest->generation});
    }
    holdings.back().shards.push_back(key.second);
  }
  return holdings;
}

}  // namespace nuthatch::rpc
