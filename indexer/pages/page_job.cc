#include "indexer/pages/page_job.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "base/clock.h"
#include "base/config.h"
#include "base/directory.h"
#include "base/strings.h"
#include "base/version.h"
#include "crawler/parse/page_facts.h"
#include "indexer/pages/notebook.h"
#include "indexer/pages/page_output.h"
#include "indexer/pages/page_rules.h"
#include "indexer/update/shard_tasks.h"
#include "mapreduce/recipe.h"
#include "shard/ledger.h"

namespace nuthatch::indexer {
namespace {

struct PageJobSettings {
  PageInputs inputs;
  PageOptions options;
  PageRules rules;
  DocumentCommandOptions command;
  shard::Removals removals;
  size_t batch_bytes;
  uint64_t joined_bytes;
};

// Errs on the side of reading pages again, which costs only time.
uint64_t HashOfSettings(const CrawlSource& source, const Config& config) {
  std::string text = fmt::format("{} {} {} ", Version(), source.add_binary_content, source.base64);
  for (const std::string_view prefix : {"index", "metatags.", "parser.", "plugin."}) {
    for (const auto& [name, value] : config.Entries(prefix)) {
      if (!name.starts_with("index.writers")) text += fmt::format("{}={}\n", name, value);
    }
  }
  // Rule files and scripts may have been edited.
  if (source.normalize || config.Has("index.command")) text += std::to_string(NowMillis());
  return XXH3_64bits(text.data(), text.size());
}

class PageReducer final : public Reducer {
 public:
  PageReducer(PageJobSettings settings, const ReduceTask& task)
      : settings_(std::move(settings)),
        counters_(task.counters),
        listed_(task.counters[std::string(kListedCounter)]),
        output_(task, settings_.batch_bytes, settings_.joined_bytes),
        command_(settings_.command, [this](PageOutcome outcome) { output_.Add(std::move(outcome)); }) {}

  void Reduce(std::string_view id, Values& values) override {
    PageHistory history(settings_.inputs, values);
    if (!history.HasVersion() && !history.indexed) return;
    if (history.indexed) ++listed_;
    PageOutcome outcome{std::string(id), history.indexed.value_or(PageEntry())};
    outcome.left_out = Update(history, outcome);
    if (outcome.left_out.empty() && !outcome.document && !history.indexed) return;  // Nothing parsed.

    PageEntry& entry = outcome.entry;
    if (history.db) {
      entry.score = shard::LinkScoreOf(history.db->score);
      // Those of a held page are the suspect version's.
      entry.crawl_duplicate = !history.IsHeld() && history.db->status == CrawlStatus::kDbDuplicate;
      entry.signature = history.IsHeld() ? "" : std::move(history.db->signature);
    }
    entry.is_in_segments = history.HasVersion();
    entry.is_removed = settings_.removals.Covers(id);
    command_.Add(std::move(outcome));
  }

  void Finish() override {
    command_.Finish();
    output_.Close();
    CountNewFields(settings_.command.schema, command_.schema(), counters_);
  }

 private:
  // Reads the newest version unless the index has it, or returns the reason for leaving the page out.
  std::string_view Update(PageHistory& history, PageOutcome& outcome) const {
    PageEntry& entry = outcome.entry;
    std::string url = outcome.id;
    if (const auto reason = settings_.rules.CheckHistory(history, url); !reason.empty()) return reason;
    std::optional<ParsedPage> page = history.IsAsIndexed() ? std::nullopt : history.ReadVersion();
    if (history.HasNoIndexAfter(page ? page->fetched : entry.fetched)) return kNoIndexReason;
    if (history.IsAsIndexed()) entry.notes->stamp = history.stamp();
    if (!page) return {};
    if (const auto reason = PageRules::CheckParse(page->data); !reason.empty()) return reason;

    history.ReadText(*page);
    if (history.db) page->db_metadata = history.db->metadata;
    const Metadata& headers = page->data.content_metadata;
    if (!history.indexed) entry.score = shard::LinkScoreOf(ParseDouble(headers.Get(kScoreKey)).value_or(0));
    entry.fetched = page->fetched;
    entry.notes = {history.stamp(),
                   TextSketch::Of(page->data.title, MainTextOf(page->data, page->text)),
                   std::string(page->data.parse_metadata.Get(kCanonicalKey)),
                   std::string(page->data.parse_metadata.Get(kLanguageKey)),
                   BaseName(history.SegmentOfVersion().path),
                   std::string(headers.Get(kSignatureKey))};
    outcome.document = DocumentOfPage(outcome.id, std::move(url), std::move(*page), settings_.options);
    return {};
  }

  PageJobSettings settings_;
  Counters& counters_;
  int64_t& listed_;
  PageOutput output_;
  DocumentCommand command_;
};

void DefinePages(Job& job, const Config& config, const PageInputs& inputs, const CrawlSource& source,
                 const shard::Schema& schema, const std::string& removals, const IndexSettings& index) {
  PageJobSettings settings{.inputs = inputs,
                           .options = PageOptions(config),
                           .rules = PageRules(source, config),
                           .command = DocumentCommandOptions(config, schema),
                           .removals = shard::Removals::Parse(removals, "the list of removed pages"),
                           .batch_bytes = index.batch_bytes,
                           // HDFS is spared the files of every batch.
                           .joined_bytes = IsRemote(index.directory) ? index.most_merged_bytes : 0};
  settings.options.base64 = source.base64;
  job.make_reducer = [settings](const ReduceTask& task) {
    return std::make_unique<PageReducer>(settings, task);
  };
}

}  // namespace

shard::Removals RemovalsOf(const CrawlSource& source, const std::string& index) {
  shard::Removals removals = shard::Removals::Load(index);
  if (!source.crawldb) return removals;
  for (const auto& entry : shard::Removals::Load(*source.crawldb).Entries()) removals.Add(entry);
  return removals;
}

Job MakePageJob(const std::string& catalog, const std::string& notes, const CrawlSource& source,
                size_t partitions, IndexUpdate& update, const Config& config) {
  const PageInputs inputs(catalog, notes, source, HashOfSettings(source, config));
  Job job{.name = "index", .inputs = inputs.inputs, .partitions = partitions};
  const std::string files = config.String("index.command.files");
  for (const std::string_view file : Split(files, ',')) job.files.emplace_back(file);
  SetTasks<DefinePages>(job, config, inputs, source, update.schema(),
                        RemovalsOf(source, update.settings().directory).Text(), update.settings());
  return job;
}

}  // namespace nuthatch::indexer
