#include "cli/indexing/settings.h"

#include "searcher/accel/builder.h"

namespace nuthatch {
namespace {

void Accelerate(const shard::SegmentReader& segment, const std::string& directory) {
  searcher::BuildAccelerators(segment, directory);
}

[[maybe_unused]] const indexer::Accelerator kWiredAtStart =
    indexer::TheAccelerator() = {Accelerate, searcher::AcceleratorLimits().min_docs_for_tables};

}  // namespace

indexer::IndexSettings AcceleratedIndexSettings(const Config& config, std::string index_directory) {
  auto settings = indexer::IndexSettings::From(config, std::move(index_directory));
  settings.accelerates = config.Bool("index.accelerators", true);
  return settings;
}

}  // namespace nuthatch
