#include "cli/indexing.h"

#include "base/progress.h"
#include "mapreduce/embedded_runner.h"
#include "searcher/accel/builder.h"

namespace nuthatch {

indexer::IndexSettings AcceleratedIndexSettings(const Config& config, std::string index_directory) {
  indexer::IndexSettings settings(config, std::move(index_directory));
  if (config.Bool("index.accelerators", true)) settings.accelerate = searcher::BuildAccelerators;
  return settings;
}

indexer::IndexReport IndexCrawlWithAccelerators(const Config& config, const indexer::CrawlSource& source,
                                                std::string out) {
  EmbeddedRunner runner(config);
  return indexer::IndexCrawl(source, AcceleratedIndexSettings(config, std::move(out)), config, runner);
}

void LogIndexReport(const indexer::IndexReport& report) {
  for (const std::string& line : report.Describe()) Log(line);
}

}  // namespace nuthatch
