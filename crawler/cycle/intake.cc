#include "crawler/cycle/intake.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/config.h"
#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "crawler/db/seeds.h"
#include "crawler/db/selector.h"
#include "crawler/db/update.h"
#include "crawler/import/batch.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

void ChangeScope(const std::string& crawldb, const Config& config,
                 const std::function<void(Scope&)>& change) {
  const DirectoryLock lock(crawldb);
  Scope scope = Scope::Load(crawldb, config);
  change(scope);
  const std::string text = scope.Serialize();
  if (text != Scope::Load(crawldb, Config()).Serialize())
    ReplaceFile(JoinPath(crawldb, kScopeFileName), text);
}

// Those of the seeds, or of the imported pages. Returns how many URLs there were.
size_t AddSites(const std::string& crawldb, std::string_view key, Scope& scope) {
  size_t count = 0;
  ForEachRecord<CrawlDatum>(CurrentTable(crawldb, "crawldb"),
                            [&](std::string_view url, const CrawlDatum& datum) {
                              if (!datum.metadata.Has(key) || (key == kImportedKey && !IsPage(datum))) return;
                              scope.AddPublicSite(url);
                              ++count;
                            });
  return count;
}

// What the user may have meant by a word in a URL's place.
std::string_view HintForWord(const std::string& word) {
  if (word.contains("://")) return "";
  if (std::error_code ignored; std::filesystem::exists(word, ignored))
    return "; a file of seeds goes after -s";
  return word.find('=') < word.find('/') ? "; a property goes after -D" : "";
}

void RefusePartOfCrawl(const CrawlPaths& paths) {
  if (Exists(paths.crawldb)) return;
  const CrawlPaths outer(ParentPath(paths.directory));
  const std::string path = JoinPath(outer.directory, BaseName(paths.directory));
  const bool is_part =
      path == outer.crawldb || path == outer.linkdb || path == outer.segments || path == outer.index;
  if (is_part && Exists(JoinPath(outer.crawldb, kCurrent))) {
    throw Error(fmt::format("{} is a part of a crawl; did you mean {}?", paths.directory, outer.directory));
  }
}

void RequireBegunCrawl(const CrawlPaths& paths) {
  if (Exists(JoinPath(paths.crawldb, kCurrent))) return;
  if (IsDirectory(paths.directory) && std::ranges::any_of(ListSegments(paths.directory), IsFetched)) {
    throw Error(
        fmt::format("no crawl at {}, but segments; move them into {}", paths.directory, paths.segments));
  }
  throw UsageError(
      fmt::format("no crawl at {}; to begin one, give URLs or -s SEEDS after it", paths.directory));
}

}  // namespace

void CheckCrawlInput(const CrawlPaths& paths, const CrawlOptions& options, const Config& config) {
  for (const std::string& typed : options.urls) {
    if (std::string url = typed; !NormalizeUrl(url) || typed.find_first_of("\r\n") != std::string::npos) {
      throw UsageError(fmt::format("\"{}\" is not a URL that starts with http:// or https://{}", typed,
                                   HintForWord(typed)));
    }
  }
  RefusePartOfCrawl(paths);
  if (options.seeds) ListSeedFiles(*options.seeds);
  if (options.sitemaps) ListSeedFiles(*options.sitemaps);
  PublishAbandonedImports(paths.segments);  // They may be all that there is.
  if (!options.seeds && !options.sitemaps && options.urls.empty() &&
      NewImports(paths.crawldb, paths.segments).empty()) {
    RequireBegunCrawl(paths);
  }
  Scope::ForNewCrawl(config);
  const Selector selector(config, 0, std::nullopt);
}

InjectReport TakeInSeeds(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                         JobRunner& runner) {
  InjectReport report;
  const auto inject = [&](const std::string& seeds, bool are_sitemaps) {
    report +=
        Inject(paths.crawldb, seeds,
               {.known = InjectOptions::Known::kMarkAsSeed, .are_sitemaps = are_sitemaps}, config, runner);
  };
  if (Exists(JoinPath(paths.crawldb, kCurrent))) {
    ChangeScope(paths.crawldb, config, [&](Scope& scope) {
      if (scope.mode() == Scope::Load(paths.crawldb, Config()).mode() || scope.mode() == Scope::Mode::kWeb)
        return;
      if (AddSites(paths.crawldb, kSeedKey, scope) == 0 && !options.seeds && options.urls.empty()) {
        throw UsageError(
            "this crawl does not know its seeds, so -scope would leave nothing; give them again");
      }
    });
  }
  if (options.seeds) inject(*options.seeds, false);
  if (options.sitemaps) inject(*options.sitemaps, true);
  if (!options.urls.empty()) {
    const ScratchDirectory scratch(JoinPath(paths.directory, ".seeds"));
    const std::string file = JoinPath(scratch.Path(), "arguments");
    WriteFile(file, Join(options.urls, "\n"));
    inject(file, false);
  }
  return report;
}

size_t TakeInImports(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                     JobRunner& runner) {
  PublishAbandonedImports(paths.segments);
  const std::vector<std::string> imports = NewImports(paths.crawldb, paths.segments);
  if (!imports.empty()) UpdateCrawlDb(paths.crawldb, imports, {.guard = false}, config, runner);
  if (options.fetch_imported) {
    ChangeScope(paths.crawldb, config, [&](Scope& scope) { AddSites(paths.crawldb, kImportedKey, scope); });
  }
  return imports.size();
}

}  // namespace nuthatch
