#include "crawler/db/amend.h"

namespace nuthatch {
namespace {

class AmendReducer final : public Reducer {
 public:
  AmendReducer(std::function<void(CrawlDatum&, const CrawlDatum&)> amend, MapFileWriter out)
      : amend_(std::move(amend)), out_(std::move(out)) {}

  void Reduce(std::string_view url, Values& values) override {
    if (!values.Next() || values.Input() == Values::kEmitted) return;
    known_ = values.Value();
    while (values.Next()) {
      auto datum = Decode<CrawlDatum>(known_);
      amend_(datum, Decode<CrawlDatum>(values.Value()));
      known_ = Encode(datum);
    }
    out_.Append(url, known_);
  }

  void Finish() override { out_.Close(); }

 private:
  std::function<void(CrawlDatum&, const CrawlDatum&)> amend_;
  MapFileWriter out_;
  std::string known_;
};

class ChangeMapper final : public Mapper {
 public:
  void Map(std::string_view url, std::string_view datum, Emitter& out) override { out.Emit(url, datum); }
};

}  // namespace

void AmendCrawlDb(Database& db, std::string job_name, const std::vector<std::string>& changes,
                  const std::function<void(CrawlDatum&, const CrawlDatum&)>& amend, JobRunner& runner) {
  std::vector<JobInput> tables;
  tables.reserve(changes.size());
  for (const std::string& table : changes) {
    tables.push_back({JobInput::Kind::kMapped, table, CrawlDatum::kJavaClass});
  }
  Job job = db.NewJob(std::move(job_name), JobInput::Kind::kSorted, std::move(tables), runner);
  job.make_mapper = [](const MapTask&) { return std::make_unique<ChangeMapper>(); };
  job.make_reducer = [&, open = db.PartOpener()](const ReduceTask& task) {
    return std::make_unique<AmendReducer>(amend, open(task));
  };
  runner.Run(job, db.Work());
  db.Publish();
}

}  // namespace nuthatch
