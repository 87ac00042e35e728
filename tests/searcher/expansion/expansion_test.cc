#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "searcher/expansion/edit_distance.h"
#include "searcher/expansion/wildcard.h"

namespace nuthatch::searcher {
namespace {

std::string RandomWord(std::mt19937& random, std::string_view letters) {
  std::string word(1 + random() % 6, ' ');
  for (char& letter : word) letter = letters[random() % letters.size()];
  return word;
}

int DistanceByFullTable(std::string_view a, std::string_view b) {
  int table[8][8];
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      int& cell = table[i][j] = static_cast<int>(i + j);
      if (i == 0 || j == 0) continue;
      cell =
          std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cell = std::min(cell, table[i - 2][j - 2] + 1);
    }
  }
  return table[a.size()][b.size()];
}

TEST(EditDistance, EqualsTheFullTableAndSkipsNoNearTerm) {
  std::mt19937 random(2);
  std::set<std::string> terms;
  while (terms.size() < 600) terms.insert(RandomWord(random, "abcde"));
  int skipped = 0;
  for (int round = 0; round < 100; ++round) {
    const std::string word = RandomWord(random, "abcde");
    const int max_edits = round % 3;
    EditDistance distance(word, max_edits);
    for (const std::string& term : terms) {
      const bool is_skipped = term < distance.NextPossible();
      skipped += is_skipped;
      const int found = is_skipped ? max_edits + 1 : std::min(distance.To(term), max_edits + 1);
      ASSERT_EQ(found, std::min(DistanceByFullTable(word, term), max_edits + 1)) << word << " to " << term;
    }
  }
  EXPECT_GT(skipped, 10000);
}

TEST(EditDistance, CountsCharactersNotBytes) { EXPECT_EQ(EditDistance("café𠮷", 2).To("cafe吉"), 2); }

TEST(Wildcard, AgreesWithFnmatch) {
  std::mt19937 random(3);
  for (int round = 0; round < 20000; ++round) {
    const std::string pattern = RandomWord(random, "ab*?");
    const std::string term = RandomWord(random, "ab");
    ASSERT_EQ(Wildcard(pattern).Matches(term), fnmatch(pattern.c_str(), term.c_str(), 0) == 0)
        << pattern << ' ' << term;
  }
}

TEST(Wildcard, KnowsEscapesAndWholeCharacters) {
  EXPECT_EQ(Wildcard(R"(a\*b*c)").prefix(), "a*b");
  EXPECT_TRUE(Wildcard("caf?").Matches("café"));
  EXPECT_FALSE(Wildcard("caf??").Matches("café"));
}

}  // namespace
}  // namespace nuthatch::searcher
