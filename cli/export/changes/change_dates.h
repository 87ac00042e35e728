#pragma once

#include <optional>
#include <vector>

#include "cli/export/changes/export_ledger.h"
#include "cli/export/pages/current_pages.h"

namespace nuthatch {

// Dates each page's last change. Plain enough for SetTasks.
class ChangeDates {
 public:
  // One URL's values, less the ledger's, for a PageHistory. It notes that mark, and the fetches that go by.
  class WatchedValues final : public Values {
   public:
    WatchedValues(const ChangeDates& dates, Values& values) : dates_(dates), values_(values) {}

    bool Next() override;
    size_t Input() const override { return values_.Input() - dates_.ledger_inputs_; }
    std::string_view Value() override { return values_.Value(); }

   private:
    friend class ChangeDates;

    struct Fetch {
      int64_t time;
      int64_t arrival;  // In the crawl: later than `time` for an import.
      CrawlStatus status;
    };

    const ChangeDates& dates_;
    Values& values_;
    std::optional<ExportMark> mark_;
    std::vector<Fetch> fetches_;
  };

  ChangeDates(const ExportLedger& ledger, const indexer::PageInputs& pages);

  ChangeDates() = default;

  std::string Serialize() const;
  static ChangeDates Deserialize(std::string_view bytes);

  // The job's inputs: the ledger's table, and then the pages'.
  static std::vector<JobInput> Inputs(const ExportLedger& ledger, const indexer::PageInputs& pages);

  // The URL's mark after this export. Empty if no export can have had a page there.
  std::optional<ExportMark> MarkOf(const WatchedValues& values, const indexer::PageHistory& history,
                                   const CurrentPages::Verdict& verdict) const;

 private:
  // When the fetch came that explains the verdict; empty if none does.
  static std::optional<int64_t> ArrivalOf(const WatchedValues& values, const indexer::PageHistory& history,
                                          const CurrentPages::Verdict& verdict);

  size_t ledger_inputs_ = 0;
  std::vector<std::optional<int64_t>> import_times_;  // For each of the pages' inputs that holds fetches.
  std::optional<int64_t> last_export_;
  int64_t now_ = 0;
};

}  // namespace nuthatch
