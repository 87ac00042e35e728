#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "crawler/db/database.h"
#include "crawler/db/inlink_reducer.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/schedule.h"
#include "crawler/db/url_check.h"
#include "crawler/merge/merge.h"
#include "crawler/merge/merged_scope.h"
#include "crawler/url/scope.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/links.h"

namespace nuthatch {
namespace {

std::vector<JobInput> CurrentTables(const std::vector<std::string>& databases, std::string_view what,
                                    bool mapped, std::string_view java_class) {
  std::vector<JobInput> tables;
  tables.reserve(databases.size());
  for (const std::string& database : databases) {
    tables.push_back({mapped ? JobInput::Kind::kMapped : JobInput::Kind::kSorted,
                      CurrentTable(database, what), java_class});
  }
  return tables;
}

Job NewMergeJob(std::string name, const Database& output, std::vector<JobInput> tables,
                const JobRunner& runner) {
  const auto is_output = [&](const JobInput& table) {
    return AbsolutePath(table.path) == AbsolutePath(output.Table());
  };
  const JobInput::Kind kind = tables[0].kind;
  if (!output.IsNew() && std::erase_if(tables, is_output) == 0) {
    throw Error(
        fmt::format("{} exists already; remove it, or name it as an input too", ParentPath(output.Table())));
  }
  return output.NewJob(std::move(name), kind, std::move(tables), runner);
}

// A page that was fetched outranks one that was only tried, whenever that was.
auto Recency(const CrawlDatum& datum) {
  return std::tuple(datum.status != CrawlStatus::kDbUnfetched, Schedule::LastAttempt(datum).value_or(0),
                    datum.fetch_time);
}

// Keys that begin with "_" describe one fetch, and would be wrong beside another's.
CrawlDatum MergeDatums(CrawlDatum newer, CrawlDatum older) {
  if (Recency(older) > Recency(newer)) std::swap(newer, older);
  for (const auto& [key, value] : older.metadata.Entries()) {
    if (!newer.metadata.Has(key) && (!key.starts_with('_') || key == kSeedKey))
      newer.metadata.Set(key, value);
  }
  if (!older.metadata.Has(kImportedKey)) newer.metadata.Erase(kImportedKey);
  return newer;
}

// The imported segments that any of the crawldbs has taken in.
void MergeImportLists(const std::string& output, const std::vector<std::string>& crawldbs) {
  constexpr std::string_view kList = "imports";
  std::string names;
  for (const std::string& crawldb : crawldbs) {
    if (const std::string list = JoinPath(crawldb, kList); Exists(list)) names += ReadFile(list);
  }
  if (!names.empty()) ReplaceFile(JoinPath(output, kList), names);
}

void DefineCrawlDbMerge(Job& job, const Config& config, const MergeOptions& options) {
  const UrlCheck& normalizer = job.Keep(UrlCheck(config, options.normalize, false));
  const UrlCheck& filter = job.Keep(UrlCheck(config, false, options.filter));
  job.make_mapper = [&](const MapTask&) {
    return MapWith([check = normalizer](std::string_view url, std::string_view datum, Emitter& out) mutable {
      if (check.Passes(url)) out.Emit(url, datum);
    });
  };
  job.make_reducer = [&,
                      open = Database::PartOpener(Database::Kind::kCrawlDb, config)](const ReduceTask& task) {
    return ReduceWith(open(task), [check = filter, &urls = task.counters["urls"], datum = std::string()](
                                      std::string_view url, Values& values, MapFileWriter& out) mutable {
      if (!check.Passes(url) || !values.Next()) return;
      CrawlDatum::Peek(datum = values.Value());
      while (values.Next())
        datum = Encode(MergeDatums(Decode<CrawlDatum>(datum), Decode<CrawlDatum>(values.Value())));
      out.Append(url, datum);
      ++urls;
    });
  };
}

void DefineLinkDbMerge(Job& job, const Config& config, const MergeOptions& options) {
  const UrlCheck& check = job.Keep(UrlCheck(config, options.normalize, options.filter));
  const size_t& max_links = job.Keep(MaxInlinks(config));
  job.make_mapper = [&](const MapTask&) {
    return MapWith([to_check = check, from_check = check](std::string_view to, std::string_view bytes,
                                                          Emitter& out) mutable {
      if (!to_check.Passes(to)) return;
      for (const Link& link : Decode<Inlinks>(bytes).links) {
        std::string_view from = link.url;
        if (from_check.Passes(from))
          out.Emit(to, Encode(Link{std::string(from), link.anchor, link.metadata}));
      }
    });
  };
  job.make_reducer = [&,
                      open = Database::PartOpener(Database::Kind::kLinkDb, config)](const ReduceTask& task) {
    return MakeInlinkReducer(open(task), max_links, task.counters, nullptr);
  };
}

}  // namespace

int64_t MergeCrawlDbs(const std::string& output, const std::vector<std::string>& crawldbs,
                      const MergeOptions& options, const Config& config, JobRunner& runner) {
  std::vector<JobInput> tables =
      CurrentTables(crawldbs, "crawldb", options.normalize, CrawlDatum::kJavaClass);
  Database db(output, Database::Kind::kCrawlDb, config);
  Job job = NewMergeJob("mergedb", db, std::move(tables), runner);
  SetTasks<DefineCrawlDbMerge>(job, config, options);
  const Counters counters = runner.Run(job, db.Work());
  if (const auto scope = MergedScope(crawldbs)) ReplaceFile(JoinPath(output, kScopeFileName), *scope);
  db.Publish();
  MergeImportLists(output, crawldbs);
  return CounterValue(counters, "urls");
}

int64_t MergeLinkDbs(const std::string& output, const std::vector<std::string>& linkdbs,
                     const MergeOptions& options, const Config& config, JobRunner& runner) {
  std::vector<JobInput> tables =
      CurrentTables(linkdbs, "linkdb", options.normalize || options.filter, Inlinks::kJavaClass);
  Database db(output, Database::Kind::kLinkDb, config);
  Job job = NewMergeJob("mergelinkdb", db, std::move(tables), runner);
  SetTasks<DefineLinkDbMerge>(job, config, options);
  const Counters counters = runner.Run(job, db.Work());
  db.Publish();
  return CounterValue(counters, "urls");
}

}  // namespace nuthatch
