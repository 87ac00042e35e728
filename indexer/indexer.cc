#include "indexer/indexer.h"

#include <fmt/core.h>

#include "base/config.h"
#include "base/file.h"
#include "base/strings.h"
#include "mapreduce/embedded_runner.h"
#include "shard/analysis/stem_table.h"

namespace nuthatch::indexer {
namespace {

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(count), noun, count == 1 ? "" : "s");
}

}  // namespace

IndexSettings IndexSettings::From(const Config& config, std::string index_directory) {
  const double shard_megabytes =
      config.Double("index.shard.mb", IsRemote(index_directory) ? 8192 : 0, 0, 1e9);
  // A segment's side files take about its size in memory to build, and a task's container usually has 1 GiB.
  const double merged_megabytes =
      config.Double("index.merge.max.mb", IsRemote(index_directory) ? 512 : 4096, 0.001, 1e6);
  IndexSettings settings{
      .directory = std::move(index_directory),
      .threads = EmbeddedRunner::Options::From(config).threads,
      .batch_bytes = static_cast<size_t>(config.Double("index.batch.mb", 32, 0.001, 256) * (1 << 20)),
      .shard_bytes = static_cast<uint64_t>(shard_megabytes * (1 << 20)),
      .merge_factor = static_cast<size_t>(config.Int("index.merge.factor", 10, 2, 100)),
      .most_merged_bytes = static_cast<uint64_t>(merged_megabytes * (1 << 20)),
      .stem_languages = config.String("index.stem.languages", shard::kDefaultStemLanguages)};
  // An unknown language is refused before the work, not after it.
  const shard::StemTableBuilder check(settings.stem_languages);
  return settings;
}

Accelerator& TheAccelerator() noexcept {
  static Accelerator accelerator;
  return accelerator;
}

std::vector<std::string> IndexReport::Describe() const {
  std::vector<std::string> lines;
  std::vector<std::string> parts;
  for (const auto& [name, kind] : new_fields) parts.push_back(fmt::format("{} ({})", name, KindName(kind)));
  if (!parts.empty()) lines.push_back("New fields: " + Join(parts, ", "));
  parts.clear();
  for (const auto& [reason, count] : left_out) parts.push_back(WithCommas(count) + " " + reason);
  if (!parts.empty()) lines.push_back("Not indexed: " + Join(parts, ", "));
  lines.push_back(fmt::format("Indexed {}; {} unchanged, {} removed", Counted(indexed, "document"),
                              WithCommas(unchanged), WithCommas(removed)));
  lines.push_back(fmt::format("Generation {} of the index has {} in {}{}", generation,
                              Counted(documents, "document"), Counted(shards, "shard"),
                              duplicates == 0 ? "" : ", and hides " + Counted(duplicates, "duplicate")));
  lines.insert(lines.end(), engines.begin(), engines.end());
  return lines;
}

void IndexReport::RequireEnginesFed() const {
  if (engine_faults.empty()) return;
  throw Error(Join(engine_faults, "; ") +
              ". Our own index is up to date, and the next run sends what is missing");
}

}  // namespace nuthatch::indexer
