#include <gmock/gmock.h>

#include <future>
#include <semaphore>

#include "crawler/fetch/resolver.h"

namespace nuthatch {
namespace {

IpAddress AddressOf(std::string_view text) { return IpAddress::Parse(text).value(); }

TEST(IpAddress, KnowsWhatIsPrivateHoweverItIsWrapped) {
  for (const char* text : {"0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.1.1", "172.31.255.255",
                           "192.168.0.1", "224.0.0.1", "255.255.255.255", "::", "[::1]", "fe80::1", "fd00::1",
                           "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"}) {
    EXPECT_TRUE(AddressOf(text).IsPrivate()) << text;
  }
  for (const char* text : {"11.0.0.0", "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.255.255.255",
                           "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1", "2002:b00:1::"}) {
    EXPECT_FALSE(AddressOf(text).IsPrivate()) << text;
  }
  EXPECT_EQ(AddressOf("::ffff:a00:1").ToString(), "10.0.0.1");
  EXPECT_EQ(AddressOf("0::1").ToString(), "[::1]");
}

TEST(AddressRanges, ReadsBlocksAddressesAndNutchsWords) {
  const AddressRanges ranges = AddressRanges::Parse("10.4.0.0/14,\n 192.168.1.7 Loopback, fd00::/8").value();
  for (const char* text : {"10.7.255.255", "192.168.1.7", "127.1.1.1", "::1", "fd12::"}) {
    EXPECT_TRUE(ranges.Contains(AddressOf(text))) << text;
  }
  for (const char* text : {"10.8.0.0", "192.168.1.8", "fc00::"})
    EXPECT_FALSE(ranges.Contains(AddressOf(text))) << text;
  for (const char* list : {"10.0.0.0/33", "10.0.0/8", "10.0.0.0/", "a.test"}) {
    EXPECT_FALSE(AddressRanges::Parse(list)) << list;
  }
}

TEST(Resolver, AStuckLookUpHoldsUpNeitherOthersNorDestruction) {
  std::promise<void> unstick;
  std::counting_semaphore<> answers(0);
  const auto look_up = [stuck = unstick.get_future().share()](const std::string& host) {
    if (host == "stuck.test") stuck.wait();
    return HostAddresses{{AddressOf("10.0.0.1")}};
  };
  Resolver resolver([&answers] { answers.release(); }, look_up);
  EXPECT_EQ(resolver.Find("stuck.test", 1), nullptr);
  EXPECT_EQ(resolver.Find("quick.test", 1), nullptr);
  answers.acquire();
  EXPECT_THAT(resolver.TakeAnswered(1), testing::ElementsAre("quick.test"));
  EXPECT_EQ(resolver.Find("quick.test", 2)->addresses.size(), 1);
  EXPECT_EQ(resolver.Find("quick.test", 301'000'000), nullptr);
  EXPECT_EQ(resolver.Find("www.localhost", 1)->addresses.front(), AddressOf("127.0.0.1"));
}

TEST(LookUpHost, AsksTheSystem) {
  EXPECT_THAT(LookUpHost("localhost").addresses, testing::Contains(AddressOf("127.0.0.1")));
}

}  // namespace
}  // namespace nuthatch
