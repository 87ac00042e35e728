#include "crawler/hostdb/domain_stats.h"

#include <fmt/core.h>

#include "base/file.h"
#include "base/new_directory.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/url/host.h"
#include "crawler/url/rule_source.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {

std::string_view SiteAt(SiteLevel level, std::string_view host) {
  if (level == SiteLevel::kHost || IsAddressLiteral(host)) return host;
  if (level == SiteLevel::kTopLevel) return host.substr(host.rfind('.') + 1);
  const std::string_view domain = RegisteredDomainOf(host);
  return level == SiteLevel::kDomain || ParentDomain(domain).empty() ? domain : ParentDomain(domain);
}

namespace {

// A crawldb is sorted, so a host's URLs come in runs, and each run is emitted as one count.
class SiteCountMapper final : public Mapper {
 public:
  explicit SiteCountMapper(SiteLevel level) : level_(level) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    const CrawlStatus status = CrawlDatum::Peek(bytes).status;
    if (status != CrawlStatus::kDbFetched && status != CrawlStatus::kDbNotModified) {
      ++not_fetched_;
      return;
    }
    if (const std::string_view host = HostOf(url); host != host_) {
      EmitCount(SiteAt(level_, host_), std::exchange(run_, 0), out);
      host_ = host;
    }
    ++run_;
    ++fetched_;
  }

  void Finish(Emitter& out) override {
    EmitCount(SiteAt(level_, host_), run_, out);
    EmitCount("FETCHED", fetched_, out);
    EmitCount("NOT_FETCHED", not_fetched_, out);
  }

 private:
  static void EmitCount(std::string_view name, int64_t count, Emitter& out) {
    std::string value;
    DataOutput(value).Long(count);
    if (count > 0) out.Emit(name, value);
  }

  SiteLevel level_;
  std::string host_;
  int64_t run_ = 0;
  int64_t fetched_ = 0;
  int64_t not_fetched_ = 0;
};

void DefineDomainStats(Job& job, const Config&, SiteLevel level) {
  job.make_mapper = [level](const MapTask&) { return std::make_unique<SiteCountMapper>(level); };
  job.make_reducer = [](const ReduceTask& task) {
    return ReduceWith(OutputFile(task.OutputPart()),
                      [](std::string_view name, Values& values, OutputFile& file) {
                        int64_t sum = 0;
                        while (values.Next()) sum += DataInput(values.Value()).Long();
                        file.Write(fmt::format("{}\t{}\n", sum, name));
                      });
  };
}

}  // namespace

void WriteDomainStats(const std::vector<std::string>& crawldbs, const std::string& out, SiteLevel level,
                      size_t parts, const Config& config, JobRunner& runner) {
  Job job{.name = "domainstats", .partitions = parts};
  for (const std::string& crawldb : crawldbs) {
    job.inputs.push_back({JobInput::Kind::kMapped, CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass});
  }
  SetTasks<DefineDomainStats>(job, config, level);
  WriteNewDirectory(out, [&](const std::string& staged) { runner.Run(job, staged); });
}

}  // namespace nuthatch
