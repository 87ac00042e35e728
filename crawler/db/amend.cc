#include "crawler/db/amend.h"

#include "crawler/db/lambda_tasks.h"

namespace nuthatch {
namespace {

class AmendReducer final : public Reducer {
 public:
  AmendReducer(Amendment amend, MapFileWriter out) : amend_(amend), out_(std::move(out)) {}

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
  Amendment amend_;
  MapFileWriter out_;
  std::string known_;
};

}  // namespace

Job NewAmendJob(const Database& db, std::string name, const std::vector<std::string>& changes,
                const JobRunner& runner) {
  std::vector<JobInput> tables;
  tables.reserve(changes.size());
  for (const std::string& table : changes) {
    tables.push_back({JobInput::Kind::kMapped, table, CrawlDatum::kJavaClass});
  }
  return db.NewJob(std::move(name), JobInput::Kind::kSorted, std::move(tables), runner);
}

void SetAmendTasks(Job& job, const Config& config, Amendment amend) {
  job.make_mapper = MakeCopyingMapper;
  job.make_reducer = [amend,
                      open = Database::PartOpener(Database::Kind::kCrawlDb, config)](const ReduceTask& task) {
    return std::make_unique<AmendReducer>(amend, open(task));
  };
}

}  // namespace nuthatch
