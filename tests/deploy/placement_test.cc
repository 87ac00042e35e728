#include "deploy/placing/placement.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "tests/support/files.h"

namespace nuthatch::deploy {
namespace {

std::vector<Candidate> EmptyNodes(size_t count, const std::vector<uint64_t>& sizes) {
  return std::vector<Candidate>(count, {.lacking_bytes = sizes});
}

void Settle(const std::vector<rpc::ShardNumbers>& placed, std::vector<Candidate>& nodes) {
  for (size_t node = 0; node < nodes.size(); ++node) nodes[node].had = placed[node];
}

TEST(Placement, EachShardGetsItsReplicasAndALiveOneAndThenStaysPut) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<uint64_t> sizes(1 + random() % 20);
    for (uint64_t& size : sizes) size = 1 + random() % 1000;
    std::vector<Candidate> nodes = EmptyNodes(2 + random() % 6, sizes);
    const uint32_t replicas = 1 + random() % (nodes.size() - 1);
    Settle(PlaceShards(sizes, nodes, replicas), nodes);
    nodes.back().is_drained = random() % 2 == 0;
    for (size_t node = 1; node < nodes.size(); ++node) nodes[node].is_up = random() % 3 != 0;

    const std::vector<rpc::ShardNumbers> placed = PlaceShards(sizes, nodes, replicas);
    for (uint32_t shard = 0; shard < sizes.size(); ++shard) {
      uint32_t copies = 0;
      bool is_live = false;
      for (size_t node = 0; node < nodes.size(); ++node) {
        if (!std::binary_search(placed[node].begin(), placed[node].end(), shard)) continue;
        ++copies;
        is_live |= nodes[node].is_up;
        ASSERT_FALSE(nodes[node].is_drained);
      }
      ASSERT_EQ(copies, replicas);
      ASSERT_TRUE(is_live);
    }
    Settle(placed, nodes);
    ASSERT_EQ(PlaceShards(sizes, nodes, replicas), placed);
  }
}

TEST(Placement, GoesByBytesNotByCount) {
  const std::vector<uint64_t> sizes = {10, 10, 30, 10};
  EXPECT_THAT(PlaceShards(sizes, EmptyNodes(2, sizes), 1),
              testing::ElementsAre(rpc::ShardNumbers{2}, rpc::ShardNumbers{0, 1, 3}));
}

TEST(Placement, ANodeTakesOnlyWhatFitsItsDisk) {
  const std::vector<uint64_t> sizes(6, 100);
  std::vector<Candidate> nodes = EmptyNodes(2, sizes);
  nodes[0].free_bytes = 150;
  EXPECT_EQ(PlaceShards(sizes, nodes, 1)[0].size(), 1);
  EXPECT_THAT(ErrorOf([&] { PlaceShards(sizes, nodes, 2); }), testing::HasSubstr("room on disk for shard-1"));
}

}  // namespace
}  // namespace nuthatch::deploy
