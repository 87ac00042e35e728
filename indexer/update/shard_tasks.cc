#include "indexer/update/shard_tasks.h"

#include <fmt/core.h>

#include "base/bytes.h"

namespace nuthatch::indexer {

// Followed by a kind, a space and a name.
constexpr std::string_view kFieldCounter = "field of kind ";

std::string ShardKey(size_t shard) {
  std::string key;
  AppendBigEndian(key, static_cast<uint32_t>(shard));
  return key;
}

size_t PartitionByShardKey(std::string_view key, size_t) { return LoadBigEndian<uint32_t>(key.data()); }

IndexSettings SettingsForShardTasks(const IndexUpdate& update) {
  IndexSettings settings = update.settings();
  settings.threads =
      IsRemote(settings.directory) ? 1 : (settings.threads + update.shards() - 1) / update.shards();
  return settings;
}

shard::Manifest PublishedManifest(const std::string& index) {
  return shard::HasManifest(index) ? shard::ReadManifest(index) : shard::Manifest();
}

IndexDraft DraftOfTask(const IndexSettings& settings, const shard::Manifest& published,
                       const ReduceTask& task) {
  return {settings, published, task.partition, JoinPath(task.scratch, shard::ShardName(task.partition))};
}

void CountNewFields(const shard::Schema& before, const shard::Schema& after, Counters& counters) {
  for (const auto& [name, kind] : after) {
    if (!before.contains(name)) ++counters[fmt::format("{}{} {}", kFieldCounter, KindName(kind), name)];
  }
}

std::vector<std::pair<std::string, shard::FieldKind>> TakeNewFields(Counters& counters) {
  std::vector<std::pair<std::string, shard::FieldKind>> fields;
  for (auto counter = counters.lower_bound(kFieldCounter);
       counter != counters.end() && counter->first.starts_with(kFieldCounter);
       counter = counters.erase(counter)) {
    const std::string field = counter->first.substr(kFieldCounter.size());
    const size_t space = field.find(' ');
    fields.emplace_back(field.substr(space + 1), shard::KindNamed(field.substr(0, space)).value());
  }
  return fields;
}

}  // namespace nuthatch::indexer
