#include "deploy/front/health.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.h"

namespace nuthatch::deploy {

HttpResponse HealthOf(const rpc::ClusterView& view, bool must_be_whole) {
  const std::vector<std::string> missing = view.MissingShards();
  const std::string_view state = view.deployment.epoch == 0 ? "empty" : missing.empty() ? "ok" : "partial";
  return {kJsonType,
          fmt::format(R"({{"status":"{}","generation":{},"missing_shards":{}}})", state,
                      view.manifest.generation, JsonArray(missing, JsonString)),
          must_be_whole && state != "ok" ? 503 : 200};
}

std::string ClusterMetrics(const rpc::ClusterView& view) {
  std::string text;
  const auto gauge = [&](std::string_view name, std::string_view help, uint64_t value) {
    text += fmt::format("# HELP nuthatch_{0} {1}\n# TYPE nuthatch_{0} gauge\nnuthatch_{0} {2}\n", name, help,
                        value);
  };
  size_t fewest_copies = view.manifest.shards.empty() ? 0 : SIZE_MAX;
  for (uint32_t shard = 0; shard < view.manifest.shards.size(); ++shard)
    fewest_copies = std::min(fewest_copies, view.Holders(shard).size());
  gauge("generation", "The generation being served.", view.manifest.generation);
  gauge("documents", "Its documents.", view.manifest.LiveDocuments());
  gauge("shards", "Its shards.", view.manifest.shards.size());
  gauge("shards_missing", "Shards that no node that is up holds.", view.MissingShards().size());
  gauge("replicas_up_min", "The fewest copies that any shard has on nodes that are up.", fewest_copies);
  gauge("nodes", "Nodes listed.", view.nodes.size());
  gauge("nodes_up", "Nodes that answer.",
        std::count_if(view.nodes.begin(), view.nodes.end(),
                      [](const auto& node) { return node.status.has_value(); }));
  return text;
}

}  // namespace nuthatch::deploy
