#include <fmt/core.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/cycle/sitemap_run.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunSitemap(Arguments& arguments, Config& config) {
  const SitemapSources sources{arguments.Value("sitemapUrls"), arguments.Value("hostdb")};
  if (!sources.urls && !sources.hostdb) throw UsageError("-sitemapUrls or -hostdb is needed");
  if (const auto threads = arguments.Int("threads", 1))
    config.Set("fetcher.threads.fetch", std::to_string(*threads), "-threads");
  arguments.Flag("noStrict");  // The crawl's scope decides, not the sitemap's place.
  for (const char* flag : {"force", "noFilter", "noNormalize"}) {
    if (arguments.Flag(flag)) Warn(fmt::format("-{} has no effect here", flag));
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
  return {"sitemap", "add the URLs that sitemaps list to a crawldb",
          "nutch sitemap CRAWLDB [-sitemapUrls SEEDS] [-hostdb HOSTDB] [-threads N] [-noStrict]", RunSitemap};
}

}  // namespace nuthatch
