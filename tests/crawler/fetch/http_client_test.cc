#include "crawler/fetch/http_client.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <optional>
#include <thread>

#include "base/clock.h"
#include "base/config.h"
#include "tests/support/loopback_listener.h"

namespace nuthatch {
namespace {

TEST(HttpClient, ASilentAddressLeavesTimeForTheHostsNext) {
  const LoopbackListener silent("127.0.0.2");
  const Descriptor clog = silent.Clog();
  LoopbackListener alive("127.0.0.3", silent.Port());
  const std::jthread serving([&alive] {
    alive.Accept();
    alive.ReadRequest();
    alive.Reply(200, "Page");
  });

  HttpOptions options{Config()};
  options.longest_silence = 2 * kMicrosPerSecond;
  HttpClient client(options, 1 << 20);
  std::optional<HttpResponse> response;
  client.Start({.url = fmt::format("http://twin.test:{}/", silent.Port()),
                .addresses = {IpAddress::Parse("127.0.0.2").value(), IpAddress::Parse("127.0.0.3").value()},
                .max_bytes = 100},
               [&response](HttpResponse ended) { response = std::move(ended); });
  while (!response) client.Poll(SteadyMicros() + kMicrosPerSecond);
  EXPECT_EQ(response->body, "Page") << response->failure;
}

}  // namespace
}  // namespace nuthatch
