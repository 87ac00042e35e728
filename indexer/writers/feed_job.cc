#include "indexer/writers/feed_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/directory.h"
#include "base/progress.h"
#include "indexer/pages/notebook.h"
#include "indexer/pages/page_job.h"
#include "indexer/pages/page_rules.h"
#include "indexer/writers/engine_client.h"
#include "indexer/writers/engine_document.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"

namespace nuthatch::indexer {
namespace {

constexpr int64_t kMostRefusalsShown = 20;
constexpr size_t kMostRowsWaiting = 100'000;
constexpr size_t kDocumentsBetweenReleases = 1000;

struct SentPage {
  static constexpr std::string_view kJavaClass = "nuthatch.indexer.SentPage";
  static constexpr int64_t kDeleted = 0;

  int64_t version = kDeleted;

  static SentPage Read(DataInput& in) { return {in.Long()}; }
  void Write(DataOutput& out) const { out.Long(version); }
};

// The job's inputs, in order. Either of the last two may be left out.
enum class FeedTable { kEntries, kLeftOut, kSent, kCrawlDb };

struct FeedJobSettings {
  Feed feed;
  Writer writer;
  std::string index;
  shard::Manifest manifest;
  shard::Removals removals;
  std::vector<FeedTable> inputs;
};

// What the inputs say of one URL.
struct FeedFacts {
  std::optional<PageEntry> entry;
  std::optional<int64_t> sent;
  std::string left_out;
  bool is_gone = false;  // Or a duplicate, by the crawldb.
};

class FeedReducer final : public Reducer {
 public:
  FeedReducer(const FeedJobSettings& settings, const ReduceTask& task)
      : settings_(settings),
        counters_(task.counters),
        segments_(DraftSegment::OpenShard(settings.index, settings.manifest,
                                          task.partition % settings.manifest.shards.size())),
        client_(settings_.writer, settings_.feed.parameters),
        shape_(ShapeOfDocuments(settings_.writer)),
        out_(task.OutputPart(kSentOutput), SentPage::kJavaClass, Compression::kNone) {}

  void Reduce(std::string_view id, Values& values) override {
    const FeedFacts facts = Read(values);
    Row row{.change = {std::string(id)}, .before = facts.sent};
    if (facts.entry && !facts.entry->is_removed && !facts.entry->crawl_duplicate) {
      PlanAdd(*facts.entry, row);
    } else {
      PlanDelete(facts, row);
    }
    if (!row.before && !row.after) return;
    const Writer& writer = settings_.writer;
    if (batch_bytes_ + row.change.document.size() > writer.most_batch_bytes) Flush();
    batch_bytes_ += row.change.document.size();
    if (Row& added = rows_.emplace_back(std::move(row)); added.after) batch_.push_back(&added.change);
    if (batch_.size() >= writer.most_batch_documents || rows_.size() >= kMostRowsWaiting) Flush();
  }

  void Finish() override {
    Flush();
    out_.Close();
  }

 private:
  // A row of the table waits until the engine has answered for all before it.
  struct Row {
    EngineChange change;
    std::optional<int64_t> before;
    std::optional<int64_t> after;  // If there is a change.
  };

  FeedFacts Read(Values& values) const {
    FeedFacts facts;
    while (values.Next()) {
      const FeedTable table = settings_.inputs[values.Input()];
      if (table == FeedTable::kEntries) facts.entry = Decode<PageEntry>(values.Value());
      if (table == FeedTable::kSent) facts.sent = Decode<SentPage>(values.Value()).version;
      if (table == FeedTable::kLeftOut) facts.left_out = Decode<LeftOutPage>(values.Value()).reason;
      if (table != FeedTable::kCrawlDb) continue;
      const CrawlStatus status = CrawlDatum::Peek(values.Value()).status;
      facts.is_gone = (MeansNoPage(status) || status == CrawlStatus::kDbDuplicate) &&
                      !Decode<CrawlDatum>(values.Value()).metadata.Has(kHeldKey);
    }
    return facts;
  }

  void PlanAdd(const PageEntry& entry, Row& row) {
    const Feed::Mode mode = settings_.feed.mode;
    const int64_t version = (entry.fingerprint ^ shape_) | 1;
    if (mode != Feed::Mode::kChanges && mode != Feed::Mode::kSegments) return;
    if (row.before == version && !(mode == Feed::Mode::kSegments && entry.is_in_segments)) return;
    const auto segment = std::find_if(segments_.begin(), segments_.end(),
                                      [&](const DraftSegment& each) { return each.label == entry.segment; });
    if (segment == segments_.end()) throw Error(fmt::format("{} is missing from the index", row.change.id));
    row.change.document =
        EngineDocument(segment->Reader(), settings_.manifest.schema, row.change.id, entry, settings_.writer)
            .Json();
    row.after = version;
    // Mapped pages count against a container's memory.
    if (++documents_read_ % kDocumentsBetweenReleases != 0) return;
    for (const DraftSegment& each : segments_) each.ReleasePages();
  }

  // The engine may hold pages that we never sent it, from when Nutch filled it.
  void PlanDelete(const FeedFacts& facts, Row& row) {
    const bool must_go = facts.left_out == kNoIndexReason || facts.left_out == kDroppedReason ||
                         settings_.removals.Covers(row.change.id);
    const bool is_deleted = facts.sent == SentPage::kDeleted;
    if (!must_go && !facts.entry && !facts.is_gone && facts.left_out.empty() && (!facts.sent || is_deleted)) {
      row.before.reset();
    } else if (is_deleted && settings_.feed.mode != Feed::Mode::kAllDeletes) {
      return;
    } else if (must_go || settings_.feed.deletes_gone) {
      row.after = SentPage::kDeleted;
    } else if (facts.sent) {
      ++counters_[std::string(kKeptCounter)];
    }
  }

  void Flush() {
    if (!batch_.empty()) client_.Send(batch_);
    for (const auto& [change, before, after] : rows_) {
      const bool is_made = after && change.fault.empty();
      if (is_made) ++counters_[std::string(change.document.empty() ? kDeletedCounter : kAddedCounter)];
      if (after && !is_made && ++counters_[std::string(kRefusedCounter)] <= kMostRefusalsShown) {
        Warn(fmt::format("{} refused {}: {}", settings_.writer.Name(), change.id, change.fault));
      }
      if (const auto& version = is_made ? after : before) out_.Append(change.id, Encode(SentPage{*version}));
    }
    rows_.clear();
    batch_.clear();
    batch_bytes_ = 0;
  }

  const FeedJobSettings& settings_;
  Counters& counters_;
  DraftShard segments_;
  EngineClient client_;
  int64_t shape_;
  MapFileWriter out_;
  std::deque<Row> rows_;
  std::vector<EngineChange*> batch_;
  size_t batch_bytes_ = 0;
  size_t documents_read_ = 0;
};

void DefineFeed(Job& job, const Config& config, const Feed& feed, Writer writer, const std::string& index,
                const std::string& removals, const std::vector<FeedTable>& inputs) {
  writer.ca_file = CaFileOfWriters(config);  // A task on a cluster has a copy.
  const FeedJobSettings& settings =
      job.Keep(FeedJobSettings{feed, std::move(writer), index, shard::ReadManifest(index),
                               shard::Removals::Parse(removals, "the list of removed pages"), inputs});
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<FeedReducer>(settings, task); };
}

}  // namespace

Job MakeFeedJob(const Feed& feed, const Writer& writer, const CrawlSource& source, const std::string& index,
                const std::string& sent, size_t partitions, const Config& config) {
  Job job{.name = "index, sending", .partitions = partitions, .runs_once = true};
  std::vector<FeedTable> tables;
  const auto add = [&](FeedTable table, std::string path, std::string_view java_class) {
    tables.push_back(table);
    job.inputs.push_back({JobInput::Kind::kSorted, std::move(path), java_class});
  };
  add(FeedTable::kEntries, NotebookTable(index, kEntriesTable), PageEntry::kJavaClass);
  add(FeedTable::kLeftOut, NotebookTable(index, kLeftOutTable), LeftOutPage::kJavaClass);
  if (Exists(sent)) add(FeedTable::kSent, sent, SentPage::kJavaClass);
  if (source.crawldb)
    add(FeedTable::kCrawlDb, CurrentTable(*source.crawldb, "crawldb"), CrawlDatum::kJavaClass);
  SetTasks<DefineFeed>(job, config, feed, writer, index, RemovalsOf(source, index).Text(), tables);
  return job;
}

}  // namespace nuthatch::indexer
