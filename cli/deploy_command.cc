#include <fmt/core.h>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "deploy/placing/deployer.h"
#include "rpc/transport/addresses.h"

namespace nuthatch {
namespace {

constexpr std::string_view kDeployUsage =
    R"(nutch deploy (INDEX | CRAWL_DIR | -rollback | -rebalance) -servers FILE [FLAG...]
  -replicas N          copies of each shard (as before, or 2)
  -drain HOST:PORT     move that node's shards away, and give it no more
  -restore HOST:PORT   undo -drain
  -rate 50M            at most so many bytes a second in all, with K, M or G
  -plan                only show what would be done)";

uint64_t ParseRate(const std::string& text) {
  const std::string lower = ToLowerAscii(text);
  const size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const std::optional<double> number = ParseDouble(lower.substr(0, digits));
  const std::string_view unit = Trim(std::string_view(lower).substr(digits));
  for (const auto& [letter, bytes] : {std::pair<std::string, double>("k", 1e3), {"m", 1e6}, {"g", 1e9}}) {
    const bool fits = unit == letter || unit == letter + "b" || unit == letter + "b/s";
    if (fits && number && *number * bytes >= 1 && *number < 1e6)
      return static_cast<uint64_t>(*number * bytes);
  }
  throw UsageError(fmt::format("-rate takes bytes a second with K, M or G, such as 50M, not \"{}\"", text));
}

int RunDeploy(Arguments& arguments, Config& config) {
  deploy::DeployRequest request{.servers_file = arguments.Value("servers").value_or(""),
                                .rollback = arguments.Flag("rollback"),
                                .replicas = arguments.Int("replicas", 1, 1000),
                                .only_plan = arguments.Flag("plan")};
  for (const std::string& node : arguments.Values("drain"))
    request.drain.push_back(rpc::ParseAddress(node, "-drain"));
  for (const std::string& node : arguments.Values("restore"))
    request.restore.push_back(rpc::ParseAddress(node, "-restore"));
  if (const auto rate = arguments.Value("rate")) request.bytes_per_second = ParseRate(*rate);
  const bool keeps_generation = arguments.Flag("rebalance");
  const std::vector<std::string> words = arguments.Rest({}, 1);
  // These two go by what the nodes hold, so an index beside them is only a leftover of the last command line.
  if (!words.empty() && !request.rollback && !keeps_generation) request.index = words[0];
  if (!request.index && !request.rollback && !keeps_generation && request.drain.empty() &&
      request.restore.empty()) {
    throw UsageError("INDEX is missing");
  }
  if (request.servers_file.empty()) throw UsageError("-servers FILE is missing");
  fmt::print("{}", Deploy(request, config));
  return 0;
}

}  // namespace

Command DeployCommand() {
  return {"deploy", "copy an index to search nodes and switch to it", kDeployUsage, RunDeploy};
}

}  // namespace nuthatch
