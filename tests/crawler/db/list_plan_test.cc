#include "crawler/db/list_plan.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/config.h"
#include "base/error.h"

namespace nuthatch {
namespace {

ListPlan PlanOfSevenLists(const Config& config = {}) {
  return ListPlan::ForNewSegment("no-segments", 7, config);
}

std::string NumberedHost(size_t number) { return "host" + std::to_string(number) + ".example.org"; }

size_t ListsInUse(const ListPlan& plan) {
  std::set<size_t> lists;
  for (size_t i = 0; i < 100; ++i) {
    lists.insert(plan.ListOf(NumberedHost(i)));
    EXPECT_EQ(plan.ListOf(NumberedHost(i)), plan.ListOf("www." + NumberedHost(i)));
  }
  return lists.size();
}

TEST(ListPlan, KeepsTogetherWhatSharesAPace) {
  EXPECT_EQ(ListsInUse(PlanOfSevenLists()), 7);
  for (const char* mode : {"byDomain", "byIP"}) {
    Config config;
    config.Set("fetcher.queue.mode", mode);
    EXPECT_EQ(ListsInUse(PlanOfSevenLists(config)), 1);
  }
}

TEST(ListPlan, JoinsInAnyOrderHoldAndSurviveStorage) {
  std::mt19937 random(1);
  ListPlan plan = PlanOfSevenLists();
  std::vector<std::pair<std::string, std::string>> joins;
  for (int i = 0; i < 60; ++i) {
    joins.emplace_back(NumberedHost(random() % 100), NumberedHost(random() % 100));
    plan.Join(joins.back().first, joins.back().second);
  }
  const ListPlan stored = ListPlan::Deserialize(plan.Serialize());
  for (const auto& [host, other] : joins) {
    EXPECT_EQ(plan.ListOf(host), plan.ListOf(other));
    EXPECT_EQ(plan.ListOf(host), stored.ListOf(host));
  }
  EXPECT_GT(ListsInUse(stored), 1);
}

TEST(ListPlan, RefusesOtherText) {
  for (const char* text : {"", "0 site", "2 planet", "2 site\nalone"})
    EXPECT_THROW(ListPlan::Deserialize(text), DecodeError) << text;
}

}  // namespace
}  // namespace nuthatch
