#include "base/pack.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

namespace nuthatch {
namespace {

struct PackedLeaf {
  std::optional<std::string> name;
  double weight = 1;
  bool operator==(const PackedLeaf&) const = default;
};

struct PackedTree {
  enum class Kind : char { kOak, kAsh } kind;
  std::vector<PackedLeaf> leaves;
  std::map<std::string, std::pair<int64_t, bool>> marks;
  bool operator==(const PackedTree&) const = default;
};

TEST(Pack, RandomValuesComeBackAndCutOnesAreRefused) {
  std::mt19937_64 random(1);
  const auto text = [&] { return std::string(random() % 5, static_cast<char>(random() % 3)); };
  for (int round = 0; round < 300; ++round) {
    PackedTree tree{static_cast<PackedTree::Kind>(random() % 2), {}};
    while (random() % 3 != 0)
      tree.leaves.push_back({random() % 2 == 0 ? std::optional(text()) : std::nullopt, round / 7.0});
    while (random() % 3 != 0) tree.marks[text()] = {random(), random() % 2 == 0};
    const std::string bytes = Pack(tree);
    EXPECT_TRUE(Unpack<PackedTree>(bytes) == tree);
    EXPECT_THROW(Unpack<PackedTree>(bytes.substr(0, random() % bytes.size())), DecodeError);
  }
}

}  // namespace
}  // namespace nuthatch
