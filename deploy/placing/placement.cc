#include "deploy/placing/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "shard/manifest.h"

namespace nuthatch::deploy {
namespace {

class Placer {
 public:
  Placer(const std::vector<uint64_t>& sizes, const std::vector<Candidate>& nodes)
      : sizes_(sizes), nodes_(nodes), shards_(nodes.size()), loads_(nodes.size()), copied_(nodes.size()) {}

  std::vector<rpc::ShardNumbers> Run(uint32_t replicas) {
    std::vector<uint32_t> largest_first(sizes_.size());
    std::iota(largest_first.begin(), largest_first.end(), 0);
    std::stable_sort(largest_first.begin(), largest_first.end(),
                     [&](uint32_t a, uint32_t b) { return sizes_[a] > sizes_[b]; });
    for (const uint32_t shard : largest_first) Fill(shard, replicas, true);
    for (const uint32_t shard : largest_first) {
      Fill(shard, replicas, false);
      if (Copies(shard, true) == 0) ReplaceADownCopy(shard);
      if (Copies(shard, false) < replicas || Copies(shard, true) == 0) {
        throw Error(fmt::format("too few nodes that are up have room on disk for {}, which takes {}",
                                shard::ShardName(shard), HumanBytes(sizes_[shard])));
      }
    }
    while (EvenOut()) continue;
    std::vector<rpc::ShardNumbers> placed;
    placed.reserve(shards_.size());
    for (const std::set<uint32_t>& shards : shards_) placed.emplace_back(shards.begin(), shards.end());
    return placed;
  }

 private:
  bool Had(size_t node, uint32_t shard) const {
    return std::binary_search(nodes_[node].had.begin(), nodes_[node].had.end(), shard);
  }

  bool CanTake(size_t node, uint32_t shard) const {
    return !nodes_[node].is_drained && !shards_[node].contains(shard) &&
           nodes_[node].lacking_bytes[shard] <= nodes_[node].free_bytes - copied_[node];
  }

  size_t Copies(uint32_t shard, bool only_up) const {
    size_t count = 0;
    for (size_t node = 0; node < nodes_.size(); ++node)
      count += shards_[node].contains(shard) && (nodes_[node].is_up || !only_up) ? 1 : 0;
    return count;
  }

  void Add(size_t node, uint32_t shard) {
    shards_[node].insert(shard);
    loads_[node] += sizes_[shard];
    copied_[node] += nodes_[node].lacking_bytes[shard];
  }

  void Remove(size_t node, uint32_t shard) {
    shards_[node].erase(shard);
    loads_[node] -= sizes_[shard];
    copied_[node] -= nodes_[node].lacking_bytes[shard];
  }

  // Adds copies on the least loaded nodes, those that are up first.
  void Fill(uint32_t shard, size_t replicas, bool only_where_it_was) {
    const auto cost = [&](size_t node) { return std::pair(!nodes_[node].is_up, loads_[node]); };
    for (size_t copies = Copies(shard, false); copies < replicas; ++copies) {
      std::optional<size_t> best;
      for (size_t node = 0; node < nodes_.size(); ++node) {
        if (!CanTake(node, shard) || (only_where_it_was && !Had(node, shard))) continue;
        if (!best || cost(node) < cost(*best)) best = node;
      }
      if (!best) return;
      Add(*best, shard);
    }
  }

  void ReplaceADownCopy(uint32_t shard) {
    const size_t copies = Copies(shard, false);
    Fill(shard, copies + 1, false);
    for (size_t node = 0; node < nodes_.size() && Copies(shard, false) > copies; ++node) {
      if (!nodes_[node].is_up && shards_[node].contains(shard)) Remove(node, shard);
    }
  }

  // Makes the one move that narrows a gap most, best of all one that copies nothing more. Shards grow a
  // little with each generation, so a move must gain clearly.
  bool EvenOut() {
    std::optional<std::tuple<size_t, size_t, uint32_t>> best;
    std::pair<uint64_t, bool> best_gain;
    for (size_t from = 0; from < nodes_.size(); ++from) {
      for (size_t to = 0; to < nodes_.size() && nodes_[from].is_up; ++to) {
        if (!nodes_[to].is_up || loads_[to] >= loads_[from]) continue;
        const uint64_t gap = loads_[from] - loads_[to];
        for (const uint32_t shard : shards_[from]) {
          const std::pair gain(gap, !Had(from, shard));
          if (sizes_[shard] == 0 || 3 * sizes_[shard] > 2 * gap || !CanTake(to, shard) ||
              (best && gain <= best_gain))
            continue;
          best = {from, to, shard};
          best_gain = gain;
        }
      }
    }
    if (!best) return false;
    const auto [from, to, shard] = *best;
    Remove(from, shard);
    Add(to, shard);
    return true;
  }

  const std::vector<uint64_t>& sizes_;
  const std::vector<Candidate>& nodes_;
  std::vector<std::set<uint32_t>> shards_;
  std::vector<uint64_t> loads_;
  std::vector<uint64_t> copied_;
};

}  // namespace

std::vector<rpc::ShardNumbers> PlaceShards(const std::vector<uint64_t>& shard_bytes,
                                           const std::vector<Candidate>& candidates, uint32_t replicas) {
  return Placer(shard_bytes, candidates).Run(replicas);
}

}  // namespace nuthatch::deploy
