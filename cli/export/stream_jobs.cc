#include "cli/export/stream_jobs.h"

#include <fmt/core.h>

#include "cli/export/tables/row_text.h"
#include "mapreduce/recipe.h"

namespace nuthatch {
namespace {

// A record's key and value, joined, are the line: the value keeps the tab.
constexpr std::string_view kStreamedLineClass = "nuthatch.StreamedLine";

// One task's run of a command, and the file that takes its lines.
class StreamTask {
 public:
  StreamTask(ChildProcess::Options options, const ReduceTask& task, bool to_table)
      : lines_(task.counters[std::string(kStreamedLinesCounter)]),
        child_(ForTask(std::move(options), task), [this](std::string_view line) { Write(line); }) {
    if (to_table) {
      table_.emplace(task.OutputPart(), kStreamedLineClass, Compression::kNone);
    } else {
      text_.emplace(JoinPath(task.directory, fmt::format("part-{:05}", task.partition)));
    }
  }

  void Send(std::string_view line) { child_.Send(line); }

  void Finish() {
    child_.Finish();
    if (table_) table_->Close();
    if (text_) text_->Close();
  }

 private:
  static ChildProcess::Options ForTask(ChildProcess::Options options, const ReduceTask& task) {
    options.environment.push_back(fmt::format("NUTCH_TASK={}", task.partition));
    return options;
  }

  void Write(std::string_view line) {
    ++lines_;
    if (table_) {
      const std::string_view key = line.substr(0, line.find('\t'));
      table_->Append(key, line.substr(key.size()));
    } else if (text_) {
      text_->Write(line);
      text_->Write("\n");
    }
  }

  int64_t& lines_;
  std::optional<SequenceWriter> table_;
  std::optional<OutputFile> text_;
  ChildProcess child_;
};

// The runner calls it a reducer, since a page is put together from several tables.
class PageStreamer final : public Reducer {
 public:
  PageStreamer(const CurrentPages& pages, TextForm text, const ChildProcess::Options& mapper, bool to_table,
               const ReduceTask& task)
      : pages_(pages), text_(text), counters_(task.counters), task_(mapper, task, to_table) {}

  void Reduce(std::string_view url, Values& values) override {
    indexer::PageHistory history(pages_.Inputs(), values);
    const CurrentPages::Verdict verdict = pages_.Judge(url, history);
    if (!verdict.left_out.empty()) ++counters_[std::string(kLeftOutCounter).append(verdict.left_out)];
    if (!verdict.IsCurrent()) return;
    ++counters_[std::string(kStreamedPagesCounter)];

    line_.clear();
    AppendJsonRow(kExportPageColumns, ExportedPage(url, *verdict.page, verdict.is_duplicate, text_).Row(),
                  line_);
    line_.replace(line_.size() - 1, 1, R"(,"links":[)");
    for (const Link& link : verdict.page->data.outlinks) {
      if (line_.back() != '[') line_ += ',';
      AppendJsonRow(kExportLinks.columns.subspan(1), std::array<TableCell, 2>{link.url, link.anchor}, line_);
    }
    task_.Send(line_ += "]}");
  }

  void Finish() override { task_.Finish(); }

 private:
  const CurrentPages& pages_;
  TextForm text_;
  Counters& counters_;
  StreamTask task_;
  std::string line_;
};

class LineShuffler final : public Mapper {
 public:
  void Map(std::string_view key, std::string_view value, Emitter& out) override { out.Emit(key, value); }
};

class LineStreamer final : public Reducer {
 public:
  LineStreamer(const ChildProcess::Options& reducer, const ReduceTask& task) : task_(reducer, task, false) {}

  void Reduce(std::string_view key, Values& values) override {
    while (values.Next()) task_.Send(line_.assign(key).append(values.Value()));
  }

  void Finish() override { task_.Finish(); }

 private:
  StreamTask task_;
  std::string line_;
};

void DefineStreamMap(Job& job, const Config& config, const PageSelection& selection, TextForm text,
                     const ChildProcess::Options& mapper, bool for_reducer) {
  const CurrentPages& pages = job.Keep(CurrentPages(selection, config));
  job.make_reducer = [&, text, for_reducer](const ReduceTask& task) {
    return std::make_unique<PageStreamer>(pages, text, mapper, for_reducer, task);
  };
}

void DefineStreamReduce(Job& job, const Config&, const ChildProcess::Options& reducer) {
  job.make_mapper = [](const MapTask&) { return std::make_unique<LineShuffler>(); };
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<LineStreamer>(reducer, task); };
}

}  // namespace

Job MakeStreamMapJob(const PageSelection& pages, TextForm text, const ChildProcess::Options& mapper,
                     bool for_reducer, size_t partitions, const Config& config) {
  Job job{.name = "stream, mapping", .inputs = pages.tables.inputs, .partitions = partitions};
  SetTasks<DefineStreamMap>(job, config, pages, text, mapper, for_reducer);
  return job;
}

Job MakeStreamReduceJob(const std::string& table, const ChildProcess::Options& reducer, size_t partitions,
                        const Config& config) {
  Job job{.name = "stream, reducing",
          .inputs = {{JobInput::Kind::kMapped, table, kStreamedLineClass}},
          .partitions = partitions};
  SetTasks<DefineStreamReduce>(job, config, reducer);
  return job;
}

}  // namespace nuthatch
