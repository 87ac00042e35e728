#include <fmt/core.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/cycle/sitemap_run.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

// Through the settings, so that it holds in every step, task and parser of the run.
void ExcludePlugins(std::string_view pattern, Config& config) {
  config.Set("plugin.excludes", fmt::format("{}|{}", config.String("plugin.excludes"), pattern));
}

int RunSitemap(Arguments& arguments, Config& config) {
  const SitemapSources sources{arguments.Value("sitemapUrls"), arguments.Value("hostdb")};
  if (!sources.urls && !sources.hostdb) throw UsageError("-sitemapUrls or -hostdb is needed");
  if (const auto threads = arguments.Int("threads", 1))
    config.Set("fetcher.threads.fetch", std::to_string(*threads), "-threads");
  arguments.Flag("noStrict");  // The crawl's scope decides, not the sitemap's place.
  if (arguments.Flag("force")) Warn("-force has no effect here");
  if (arguments.Flag("noFilter")) ExcludePlugins("urlfilter-.*", config);
  if (arguments.Flag("noNormalize")) {
    ExcludePlugins("urlnormalizer-.*", config);
    config.Set("urlnormalizer.drop.session.ids", "false");
  }
  const std::string crawldb = arguments.Rest({"CRAWLDB"})[0];
  Runner runner(config, crawldb);
  const SitemapRunReport report = ReadSitemaps(crawldb, sources, config, runner);
  fmt::print("{}New URLs: {}\n", report.fetch.Describe(), WithCommas(report.added));
  report.seeds.RequireWellFormed();
  return 0;
}

}  // namespace

Command SitemapCommand() {
  return {
      "sitemap", "add the URLs that sitemaps list to a crawldb",
      "nutch sitemap CRAWLDB [-sitemapUrls SEEDS] [-hostdb HOSTDB] [-threads N] [-noFilter] [-noNormalize]\n"
      "            [-noStrict]",
      RunSitemap};
}

}  // namespace nuthatch
