#include "cli/export/export_job.h"

#include "mapreduce/recipe.h"

namespace nuthatch {
namespace {

struct ExportJobSettings {
  CurrentPages pages;
  ChangeDates dates;
  ExportOptions options;
};

class ExportReducer final : public Reducer {
 public:
  ExportReducer(const ExportJobSettings& settings, const ReduceTask& task)
      : settings_(settings),
        counters_(task.counters),
        marks_(task.OutputPart(kExportMarksOutput), ExportMark::kJavaClass, Compression::kNone),
        pages_(settings_.options.format.open_part(kExportPages, task.directory, task.partition)),
        links_(settings_.options.format.open_part(kExportLinks, task.directory, task.partition)) {}

  void Reduce(std::string_view url, Values& values) override {
    ChangeDates::WatchedValues watched(settings_.dates, values);
    indexer::PageHistory history(settings_.pages.Inputs(), watched);
    const CurrentPages::Verdict verdict = settings_.pages.Judge(url, history);
    if (!verdict.left_out.empty()) Count(std::string(kLeftOutCounter).append(verdict.left_out), 1);
    const std::optional<ExportMark> mark = settings_.dates.MarkOf(watched, history, verdict);
    if (!mark) return;
    marks_.Append(url, Encode(*mark));

    const std::optional<int64_t>& since = settings_.options.since;
    if (since && mark->changed <= *since) return;
    if (verdict.IsCurrent()) {
      Write(url, *verdict.page, verdict.is_duplicate);
    } else if (since) {
      pages_->Add(ExportedPage(url, mark->changed).Row(), mark->changed);
      Count(kExportedDeletionsCounter, 1);
    }
  }

  void Finish() override {
    marks_.Close();
    pages_->Close();
    links_->Close();
  }

 private:
  void Write(std::string_view url, const indexer::ParsedPage& page, bool is_duplicate) {
    pages_->Add(ExportedPage(url, page, is_duplicate, settings_.options.text).Row(), page.fetched);
    for (const Link& link : page.data.outlinks) {
      const std::array<TableCell, kExportLinkColumns.size()> row = {url, link.url, link.anchor};
      links_->Add(row, page.fetched);
    }
    Count(kExportedPagesCounter, 1);
    Count(kExportedLinksCounter, page.data.outlinks.size());
  }

  void Count(std::string_view counter, size_t amount) {
    counters_[std::string(counter)] += static_cast<int64_t>(amount);
  }

  const ExportJobSettings& settings_;
  Counters& counters_;
  MapFileWriter marks_;
  std::unique_ptr<TablePartWriter> pages_;
  std::unique_ptr<TablePartWriter> links_;
};

void DefineExport(Job& job, const Config& config, const PageSelection& pages, const ChangeDates& dates,
                  const ExportOptions& options) {
  const auto& settings = job.Keep(ExportJobSettings{CurrentPages(pages, config), dates, options});
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<ExportReducer>(settings, task); };
}

}  // namespace

Job MakeExportJob(const PageSelection& pages, const ExportLedger& ledger, const ExportOptions& options,
                  size_t partitions, const Config& config) {
  Job job{.name = "export", .inputs = ChangeDates::Inputs(ledger, pages.tables), .partitions = partitions};
  SetTasks<DefineExport>(job, config, pages, ChangeDates(ledger, pages.tables), options);
  return job;
}

}  // namespace nuthatch
