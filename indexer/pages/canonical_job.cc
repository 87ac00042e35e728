#include "indexer/pages/canonical_job.h"

#include "indexer/pages/duplicate.h"
#include "indexer/pages/notebook.h"
#include "mapreduce/recipe.h"

namespace nuthatch::indexer {
namespace {

// The key is the canonical URL. A value is the page's own URL, after its length, and its entry.
class ClaimMapper final : public Mapper {
 public:
  void Map(std::string_view url, std::string_view value, Emitter& out) override {
    const auto entry = Decode<PageEntry>(value);
    if (entry.is_removed || !entry.notes || entry.notes->canonical.empty()) return;
    std::string claim;
    DataOutput(claim).SizedString(url);
    out.Emit(entry.notes->canonical, claim.append(value));
  }
};

class ClaimReducer final : public Reducer {
 public:
  explicit ClaimReducer(const ReduceTask& task)
      : entries_(task.OutputPart(kEntriesTable), PageEntry::kJavaClass, Compression::kNone),
        duplicates_(task, kByCanonicalTable) {}

  void Reduce(std::string_view url, Values& values) override {
    if (!values.Next() || values.Input() == Values::kEmitted) return;
    auto target = Decode<PageEntry>(values.Value());
    duplicates_.Keep(url);
    // Winners name no other page, so no ring of claims can hide all of its pages.
    const bool may_win = !target.is_removed && target.notes && target.notes->canonical.empty();
    while (may_win && values.Next()) {
      DataInput in(values.Value());
      const std::string claimant = in.SizedString(false);
      const auto entry = PageEntry::Read(in);
      if (!AreAlike(entry.notes->sketch, target.notes->sketch)) continue;
      target.is_canonical = true;
      duplicates_.Hide(claimant, entry, "it names that as its canonical URL, and their texts agree");
    }
    entries_.Append(url, Encode(target));
  }

  void Finish() override {
    entries_.Close();
    duplicates_.Close();
  }

 private:
  SequenceWriter entries_;
  DuplicateWriter duplicates_;
};

void DefineClaims(Job& job, const Config&) {
  job.make_mapper = [](const MapTask&) { return std::make_unique<ClaimMapper>(); };
  job.make_reducer = [](const ReduceTask& task) { return std::make_unique<ClaimReducer>(task); };
}

}  // namespace

Job MakeCanonicalJob(const std::string& entries, size_t partitions, const Config& config) {
  Job job{.name = "index, following canonical URLs",
          .inputs = {{JobInput::Kind::kSorted, entries, PageEntry::kJavaClass},
                     {JobInput::Kind::kMapped, entries, PageEntry::kJavaClass}},
          .partitions = partitions};
  SetTasks<DefineClaims>(job, config);
  return job;
}

}  // namespace nuthatch::indexer
