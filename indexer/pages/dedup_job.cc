#include "indexer/pages/dedup_job.h"

#include <bit>

#include "indexer/pages/page_entry.h"

namespace nuthatch::indexer {
namespace {

constexpr char kSameText = 'T';
constexpr char kSameSignature = 'S';
constexpr size_t kRankBytes = 5;

// A value is: the rank, which sorts the best first; the URL, after its length; the entry.
class DuplicateMapper final : public Mapper {
 public:
  void Map(std::string_view url, std::string_view value, Emitter& out) override {
    const auto entry = Decode<PageEntry>(value);
    std::string ranked;
    DataOutput fields(ranked);
    fields.Bool(entry.crawl_duplicate);
    fields.Int(~std::bit_cast<int32_t>(entry.score));
    fields.SizedString(url);
    fields.Bytes(value);

    if (!entry.signature.empty()) out.Emit(kSameSignature + entry.signature, ranked);
    if (entry.digest == TextDigest()) return;
    std::string key(1, kSameText);
    for (const uint64_t half : {entry.digest.high, entry.digest.low}) AppendBigEndian(key, half);
    out.Emit(key, ranked);
  }
};

class DuplicateReducer final : public Reducer {
 public:
  explicit DuplicateReducer(const ReduceTask& task)
      : losers_(task.OutputPart(), PageEntry::kJavaClass, Compression::kNone) {}

  void Reduce(std::string_view key, Values& values) override {
    values.Next();  // The best.
    while (values.Next()) {
      DataInput in(values.Value());
      const bool crawl_duplicate = in.Bytes(kRankBytes)[0] != 0;
      const std::string url = in.SizedString(false);
      if (key[0] == kSameText || crawl_duplicate) losers_.Append(url, in.Rest());
    }
  }

  void Finish() override { losers_.Close(); }

 private:
  SequenceWriter losers_;
};

}  // namespace

Job MakeDedupJob(const std::string& entries, size_t partitions) {
  return {.name = "index, finding duplicates",
          .inputs = {{JobInput::Kind::kMapped, entries, PageEntry::kJavaClass}},
          .make_mapper = [](const MapTask&) { return std::make_unique<DuplicateMapper>(); },
          .partitions = partitions,
          .make_reducer = [](const ReduceTask& task) { return std::make_unique<DuplicateReducer>(task); }};
}

}  // namespace nuthatch::indexer
