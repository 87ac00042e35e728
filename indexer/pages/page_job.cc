#include "indexer/pages/page_job.h"

#include <fmt/core.h>

#include <mutex>

#include "base/directory.h"
#include "base/strings.h"
#include "crawler/url/scope.h"
#include "crawler/url/url_rules.h"
#include "indexer/pages/page_history.h"
#include "indexer/seal/segment_builder.h"
#include "shard/ledger.h"

namespace nuthatch::indexer {
namespace {

constexpr size_t kHugeTextBytes = 16 << 20;

struct PageJobSettings {
  PageInputs inputs;
  PageOptions options;
  UrlRules rules;
  Scope scope;
  bool has_crawldb;
  bool filter;
  bool normalize;
  size_t batch_bytes;
};

bool MeansNoPage(CrawlStatus status) {
  return status == CrawlStatus::kDbGone || status == CrawlStatus::kDbRedirPerm ||
         status == CrawlStatus::kDbRedirTemp || status == CrawlStatus::kDbOrphan;
}

class PageReducer final : public Reducer {
 public:
  PageReducer(PageJobSettings settings, const ReduceTask& task)
      : settings_(std::move(settings)),
        task_(task),
        entries_(task.OutputPart(kEntriesOutput), PageEntry::kJavaClass, Compression::kNone) {}

  void Reduce(std::string_view id, Values& values) override {
    PageHistory history = settings_.inputs.Read(values);
    if (history.page && history.indexed && history.page->fetched < history.indexed->fetched) {
      history.page.reset();
    }
    if (!history.page && !history.indexed) return;

    std::string url(id);
    if (const std::string_view reason = ReasonToLeaveOut(history, url); !reason.empty()) {
      Count(history.indexed ? kRemovedCounter : reason);
      return;
    }
    PageEntry entry = history.indexed.value_or(PageEntry());
    if (history.page) {
      const std::string_view score = history.page->data.content_metadata.Get(kScoreKey);
      if (!history.indexed) entry.score = shard::LinkScoreOf(ParseDouble(score).value_or(0));
      // A huge page takes several times its size to invert, so the tasks of one process take turns at them.
      static std::mutex huge_page_turn;
      std::unique_lock turn(huge_page_turn, std::defer_lock);
      if (history.page->text.size() > kHugeTextBytes) turn.lock();
      IndexIfChanged(DocumentOfPage(id, std::move(url), std::move(*history.page), settings_.options), entry);
      if (batch_bytes_ >= settings_.batch_bytes) SealBatch();
    }
    if (history.db) {
      entry.score = shard::LinkScoreOf(history.db->score);
      entry.crawl_duplicate = history.db->status == CrawlStatus::kDbDuplicate;
      entry.signature = std::move(history.db->signature);
    }
    entries_.Append(id, Encode(entry));
  }

  void Finish() override {
    SealBatch();
    entries_.Close();
  }

 private:
  // Empty if the page belongs in the index. Normalizes `url` if that was asked for.
  std::string_view ReasonToLeaveOut(const PageHistory& history, std::string& url) const {
    const int64_t fetched = history.page ? history.page->fetched : history.indexed->fetched;
    if (history.went > fetched || (history.db && MeansNoPage(history.db->status))) return "gone or moved";
    const auto* noindex_since = history.db ? history.db->metadata.Find<int64_t>(kNoIndexKey) : nullptr;
    if (noindex_since != nullptr && fetched < *noindex_since) return "marked noindex";
    if (settings_.normalize && settings_.rules.Normalize(url)) return "with a malformed URL";
    if (settings_.filter && settings_.rules.Filter(url)) return "refused by the URL filters";
    const auto refusal =
        history.db ? settings_.scope.Check(url, history.db->metadata.Has(kSeedKey)) : std::nullopt;
    if (refusal == Refusal::kExcluded || refusal == Refusal::kNotIncluded)
      return "left out by -include or -exclude";
    // A document that the segments do not mention may be another crawl's.
    if (!history.page) return {};
    if (settings_.has_crawldb && !history.db) return "not in the crawldb";
    if (AsksNotToBeIndexed(history.page->data)) return "marked noindex";
    return url.size() > kMaxKeywordBytes ? "with too long a URL" : "";
  }

  void IndexIfChanged(const PageDocument& page, PageEntry& entry) {
    if (!entry.segment.empty() && entry.fingerprint == page.fingerprint) return Count(kUnchangedCounter);
    Count(kIndexedCounter);
    if (!batch_) {
      batch_name_ = fmt::format("segments/{}-{}", task_.partition, batch_count_++);
      CreateDirectories(JoinPath(task_.directory, batch_name_));
      batch_.emplace(JoinPath(task_.directory, batch_name_));
    }
    entry.segment = batch_name_;
    entry.doc = batch_->Add(page.document);
    entry.fingerprint = page.fingerprint;
    entry.digest = page.digest;
    batch_bytes_ += page.document.Weight();
  }

  void SealBatch() {
    if (batch_) batch_->Seal();
    batch_.reset();
    batch_bytes_ = 0;
  }

  void Count(std::string_view counter) { ++task_.counters[std::string(counter)]; }

  PageJobSettings settings_;
  ReduceTask task_;
  SequenceWriter entries_;
  std::optional<SegmentBuilder> batch_;
  std::string batch_name_;
  size_t batch_bytes_ = 0;
  size_t batch_count_ = 0;
};

}  // namespace

Job MakePageJob(const std::string& catalog, const CrawlSource& source, size_t partitions, size_t batch_bytes,
                const Config& config) {
  PageJobSettings settings{.inputs = PageInputs(catalog, source),
                           .options = PageOptions(config),
                           .rules = UrlRules(config),
                           .scope = source.crawldb ? Scope::Load(*source.crawldb, config) : Scope(),
                           .has_crawldb = source.crawldb.has_value(),
                           .filter = source.filter,
                           .normalize = source.normalize,
                           .batch_bytes = batch_bytes};
  settings.options.base64 = source.base64;
  return {.name = "index",
          .inputs = settings.inputs.inputs(),
          .partitions = partitions,
          .make_reducer = [settings](const ReduceTask& task) {
            return std::make_unique<PageReducer>(settings, task);
          }};
}

}  // namespace nuthatch::indexer
