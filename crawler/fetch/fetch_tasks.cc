// The key is a URL. A value is a SegmentTable, in one byte, and a record as that table stores it.

#include "crawler/fetch/fetch_tasks.h"

#include <fmt/core.h>

#include <set>

#include "base/clock.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/list_plan.h"
#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/fetcher.h"
#include "crawler/fetch/task_rests.h"
#include "mapreduce/recipe.h"
#include "segment/segment_writer.h"

namespace nuthatch {
namespace {

// One attempt at one fetch list.
class ListAttempt final : public FetchTask {
 public:
  ListAttempt(const FetchTaskSettings& settings, const Config& config, size_t lists, const MapTask& task,
              Emitter& out)
      : settings_(settings),
        config_(config),
        lists_(lists),
        task_(task),
        out_(out),
        plan_(ListPlan::Load(settings.segment)),
        local_(settings.segment, task.scratch, task.input),
        rests_(settings.segment, task.input, local_.Path(), PaceOptions(config).delay) {}

  void Run(const std::string& list) {
    const std::string table = JoinPath(local_.Path(), kCrawlGenerate);
    CreateDirectories(table);
    CopyTree(list, JoinPath(table, PartName(0)));

    const double minutes = static_cast<double>(settings_.time_limit_at - NowMillis()) / 60'000;
    if (config_.Double("fetcher.timelimit.mins", -1) >= 0)
      config_.Set("fetcher.timelimit.mins", fmt::format("{:f}", std::max(minutes, 0.0)));
    const int64_t time = std::min(settings_.longest, (settings_.deadline_at - NowMillis()) * 1000);
    const FetchReport report =
        Fetcher(config_).FetchSegment(local_.Path(), {.crawldb = settings_.crawldb,
                                                      .run = settings_.run,
                                                      .deadline = SteadyMicros() + time,
                                                      .may_roll_over = settings_.may_roll_over,
                                                      .pause = settings_.pause,
                                                      .task = this});
    for (const auto& [name, count] : {std::pair("fetched", report.fetched),
                                      {"bytes", report.bytes},
                                      {"not modified", report.unchanged},
                                      {"redirected", report.redirected},
                                      {"skipped", report.skipped.Total()},
                                      {"failed", report.failed.Total()}}) {
      task_.counters[name] += static_cast<int64_t>(count);
    }
    local_.Leave({Encode(report), {joined_.begin(), joined_.end()}}, task_.directory);
  }

  const std::string& Home() const override { return settings_.segment; }

  bool Owns(std::string_view host) const override {
    return lists_ == 1 || (plan_ && plan_->Lists() == lists_ && plan_->ListOf(host) == task_.input);
  }

  void NoteRobotsElsewhere(std::string_view host, std::string_view other) override {
    joined_.emplace(host, other);
  }

  void NoteRest(std::string_view host, int64_t rest) override { rests_.Note(host, rest); }

  void Deliver(SegmentWriter& writer) override {
    rests_.Finish();
    std::string value;
    writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
      if (settings_.tables.Has(entry.table))
        out_.Emit(entry.url, value.assign(1, static_cast<char>(entry.table)).append(entry.stored));
    });
  }

 private:
  const FetchTaskSettings& settings_;
  Config config_;
  size_t lists_;
  const MapTask& task_;
  Emitter& out_;
  std::optional<ListPlan> plan_;
  LocalSegment local_;
  TaskRests rests_;
  std::set<std::pair<std::string, std::string>> joined_;
};

class SegmentTablesReducer final : public Reducer {
 public:
  SegmentTablesReducer(const SegmentTables& tables, const ReduceTask& task) {
    for (size_t i = 0; i < parts_.size(); ++i) {
      const SegmentTable table = kSegmentTableSpecs[i].table;
      if (tables.Has(table)) parts_[i].emplace(task.directory, table, task.partition);
    }
  }

  void Reduce(std::string_view url, Values& values) override {
    while (values.Next()) {
      const std::string_view value = values.Value();
      parts_.at(value[0]).value().Append(url, value.substr(1));
    }
  }

  void Finish() override {
    for (std::optional<SegmentPartWriter>& part : parts_) {
      if (part) part->Close();
    }
  }

 private:
  std::array<std::optional<SegmentPartWriter>, kSegmentTableSpecs.size()> parts_;
};

void DefineFetch(Job& job, const Config& config, const FetchTaskSettings& settings) {
  job.make_mapper = [&, lists = job.inputs.size()](const MapTask& task) {
    return MapWith([&, lists, task](std::string_view, std::string_view list, Emitter& out) {
      ListAttempt(settings, config, lists, task, out).Run(std::string(list));
    });
  };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<SegmentTablesReducer>(settings.tables, task);
  };
}

}  // namespace

void SetFetchTasks(Job& job, const Config& config, const FetchTaskSettings& settings) {
  SetTasks<DefineFetch>(job, config, settings);
}

}  // namespace nuthatch
