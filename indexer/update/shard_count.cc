#include "indexer/update/shard_count.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/directory.h"
#include "base/error.h"
#include "base/progress.h"

namespace nuthatch::indexer {
namespace {

constexpr uint64_t kMostShardsWorthOfDownload = 8;

void CheckDivision(const IndexSettings& settings, const shard::Manifest& published) {
  const size_t had = published.shards.size();
  const size_t common = std::gcd(had, *settings.shards);
  if (common >= std::min(had, *settings.shards) || !IsRemote(settings.directory)) return;
  if (settings.shard_bytes == 0 ||
      published.Bytes() / common <= kMostShardsWorthOfDownload * settings.shard_bytes)
    return;
  throw Error(fmt::format(
      "{0} is too large to go from {1} shards to {2}, for which each task would read {3} of them; choose a "
      "multiple or a divisor of {1}, or build a new index with -out",
      settings.directory, had, *settings.shards, had / common));
}

}  // namespace

size_t ChooseShardCount(const IndexSettings& settings, const shard::Manifest& published,
                        uint64_t added_bytes) {
  if (settings.shards) {
    CheckDivision(settings, published);
    return *settings.shards;
  }
  const size_t had = std::max<size_t>(published.shards.size(), 1);
  if (settings.shard_bytes == 0 || added_bytes == 0) return had;
  // What seems added may be in the index already, so growth can show a run late.
  const uint64_t bytes = std::max(published.Bytes(), added_bytes);
  const uint64_t times = (bytes / had + settings.shard_bytes - 1) / settings.shard_bytes;
  if (times <= (published.shards.empty() ? 1 : 2)) return had;
  // Tables on a cluster have a power of two of parts, and are read in place only if the shards agree.
  const size_t count =
      had * std::min(std::bit_ceil(times), std::bit_floor(std::max<size_t>(kMaxShards / had, 1)));
  if (!published.shards.empty() && count != had) {
    Log(fmt::format("The index outgrows index.shard.mb, and goes from {} to {} shards", had, count));
  }
  return count;
}

}  // namespace nuthatch::indexer
