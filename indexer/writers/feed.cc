#include "indexer/writers/feed.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "base/progress.h"
#include "base/strings.h"
#include "indexer/pages/notebook.h"
#include "indexer/update/index_update.h"
#include "indexer/writers/engine_client.h"
#include "indexer/writers/feed_job.h"

namespace nuthatch::indexer {
namespace {

constexpr std::string_view kSentFolder = "sent-1";

std::string SentTableOf(const Writer& writer, const std::string& index) {
  const std::string& url = writer.urls[0];
  return JoinPath(JoinPath(index, kSentFolder), fmt::format("{:016x}", XXH3_64bits(url.data(), url.size())));
}

// Whoever leaves Nutch's defaults alone may have a Solr there, or may just want our index.
bool IsStockAndAbsent(Writer writer, const std::string& sent) {
  if (!writer.is_stock || Exists(sent)) return false;
  writer.retries = 0;
  try {
    EngineClient(writer, {}).Send({});
    return false;
  } catch (const Error& error) {
    Warn(
        fmt::format("Nutch's default writer, {}, gets nothing: {}. Set its url in index-writers.xml, or "
                    "index.writers=none",
                    writer.Name(), error.what()));
    return true;
  }
}

}  // namespace

std::vector<std::string> RecordsOfOtherEngines(const std::string& index, const std::vector<Writer>& writers) {
  const std::string folder = JoinPath(index, kSentFolder);
  std::vector<std::string> others;
  if (!Exists(folder)) return others;
  for (const std::string& name : ListDirectory(folder)) others.push_back(JoinPath(folder, name));
  for (const Writer& writer : writers) std::erase(others, SentTableOf(writer, index));
  return others;
}

void FeedEngines(const Feed& feed, const CrawlSource& source, IndexUpdate& update, const Config& config,
                 JobRunner& runner, IndexReport& report) {
  const std::string& directory = update.settings().directory;
  const size_t partitions = PartFiles(NotebookTable(directory, kEntriesTable)).size();
  for (const Writer& writer : feed.writers) {
    const std::string sent = SentTableOf(writer, directory);
    if (IsStockAndAbsent(writer, sent)) continue;
    Log("Writing to " + writer.Name());
    try {
      if (feed.mode == Feed::Mode::kSegments || (feed.mode == Feed::Mode::kChanges && !Exists(sent)))
        EngineClient(writer, {}).CreateIndex(shard::ReadManifest(directory).schema);
      const std::string output = update.MakeScratch();
      const Counters counters =
          runner.Run(MakeFeedJob(feed, writer, source, directory, sent, partitions, config), output);
      const int64_t added = CounterValue(counters, kAddedCounter);
      const int64_t deleted = CounterValue(counters, kDeletedCounter);
      if (feed.commits && (added + deleted > 0 || feed.mode != Feed::Mode::kChanges)) {
        EngineClient(writer, feed.parameters).Commit();
      }
      CreateDirectories(ParentPath(sent));
      PublishTree(JoinPath(output, kSentOutput), sent);
      const int64_t kept = CounterValue(counters, kKeptCounter);
      report.engines.push_back(fmt::format(
          "{}: {} sent, {} deleted{}", writer.Name(), WithCommas(added), WithCommas(deleted),
          kept == 0
              ? ""
              : fmt::format("; {} more would be, with -deleteGone or by nutch clean", WithCommas(kept))));
      if (const int64_t refused = CounterValue(counters, kRefusedCounter); refused > 0) {
        report.engine_faults.push_back(
            fmt::format("{} refused {} of the changes", writer.Name(), WithCommas(refused)));
      }
    } catch (const Error& error) {
      report.engine_faults.push_back(fmt::format("cannot write to {}: {}", writer.Name(), error.what()));
    }
  }
}

}  // namespace nuthatch::indexer
