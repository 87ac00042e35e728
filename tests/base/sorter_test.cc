#include "base/sort/sorter.h"

#include <algorithm>
#include <random>

#include "tests/support/files.h"

namespace nuthatch {
namespace {

using SortedPairs = std::vector<std::pair<std::string, std::string>>;

// Few letters, long shared starts, zero bytes and high bytes: what a sort by prefixes gets wrong.
std::string AwkwardBytes(std::mt19937& random) {
  std::string bytes = random() % 2 == 0 ? "https://www.example.test/" : "";
  for (size_t left = random() % 12; left > 0; --left) bytes += std::string_view("\0a\xFF", 3)[random() % 3];
  return bytes;
}

TEST(Sorter, AgreesWithAPlainSortWhetherOrNotItSpills) {
  for (const size_t memory : {size_t{4} << 10, size_t{32} << 20}) {
    const TempDirectory temp;
    std::mt19937 random(1);
    Sorter first({temp.Path("first"), memory, 3});
    Sorter second({temp.Path("second"), memory, 3});
    std::vector<SortedPairs> expected(3);
    for (int i = 0; i < 6000; ++i) {
      const size_t partition = random() % 3;
      const auto& [key, value] = expected[partition].emplace_back(AwkwardBytes(random), AwkwardBytes(random));
      (i % 3 == 0 ? first : second).Add(partition, key, value);
    }
    first.Finish();
    second.Finish();
    EXPECT_EQ(Exists(temp.Path("first")), memory < 1 << 20);
    for (size_t partition = 0; partition < 3; ++partition) {
      SortedPairs found;
      for (const auto records = Sorter::Open({&first, &second}, partition); records->Next();) {
        found.emplace_back(records->Key(), records->Value());
      }
      std::sort(expected[partition].begin(), expected[partition].end());
      EXPECT_TRUE(found == expected[partition]);
    }
  }
}

TEST(Sorter, TakesARecordLargerThanItsMemory) {
  const TempDirectory temp;
  Sorter sorter({temp.Path("spill"), 1024});
  const std::string large(100'000, 'x');
  sorter.Add(0, "b", large);
  sorter.Add(0, "a", "small");
  sorter.Finish();
  const auto records = Sorter::Open({&sorter}, 0);
  ASSERT_TRUE(records->Next() && records->Next());
  EXPECT_TRUE(records->Value() == large);
  EXPECT_FALSE(records->Next());
}

}  // namespace
}  // namespace nuthatch
