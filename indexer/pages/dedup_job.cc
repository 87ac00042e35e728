#include "indexer/pages/dedup_job.h"

#include <algorithm>
#include <bit>
#include <deque>

#include "base/strings.h"
#include "crawler/url/url.h"
#include "indexer/pages/duplicate.h"
#include "indexer/pages/notebook.h"
#include "mapreduce/recipe.h"

// A key is the kind of likeness and what is alike. A value is: for near copies, the length of the text, and
// else zeros; the rank, which sorts the best first; the URL, after its length; the entry.

namespace nuthatch::indexer {
namespace {

constexpr char kSameSignature = 'S';
constexpr char kSameText = 'T';
constexpr char kSameMainText = 'M';
constexpr char kSameTitle = 'N';
constexpr size_t kLengthBytes = 4;
constexpr size_t kRankBytes = 7;

// More pages than this that differ in a few words each are records set in one template, not copies.
constexpr size_t kMostNearCopies = 8;
// Bounds the work on a site whose pages all have one title.
constexpr size_t kMostOpenClusters = 256;

std::string HashKey(char likeness, std::initializer_list<uint64_t> hashes) {
  std::string key(1, likeness);
  for (const uint64_t hash : hashes) AppendBigEndian(key, hash);
  return key;
}

// The path's folders that look like /de/ or /pt-BR/.
std::string LanguageFolders(std::string_view url) {
  const std::string_view path = PathOf(url);
  std::string folders;
  for (const std::string_view name : Split(path.substr(0, path.rfind('/')), '/')) {
    const bool has_shape =
        name.size() == 2 || (name.size() >= 5 && name.size() <= 7 && (name[2] == '-' || name[2] == '_'));
    if (has_shape && IsAsciiAlpha(name[0]) && IsAsciiAlpha(name[1])) folders.append("/").append(name);
  }
  return folders;
}

class DuplicateMapper final : public Mapper {
 public:
  explicit DuplicateMapper(bool finds_near) : finds_near_(finds_near) {}

  void Map(std::string_view url, std::string_view value, Emitter& out) override {
    const auto entry = Decode<PageEntry>(value);
    if (entry.is_removed) return;
    std::string ranked(kLengthBytes, '\0');
    DataOutput fields(ranked);
    for (const bool is_worse : {!entry.is_canonical, !url.starts_with("https:"), entry.crawl_duplicate}) {
      fields.Bool(is_worse);
    }
    fields.Int(~std::bit_cast<int32_t>(entry.score));
    fields.SizedString(url);
    fields.Bytes(value);

    if (!entry.signature.empty()) out.Emit(kSameSignature + entry.signature, ranked);
    if (entry.notes && entry.notes->sketch.IsNearlyEmpty()) return;
    if (entry.digest != TextDigest()) {
      out.Emit(HashKey(kSameText,
                       {static_cast<uint64_t>(entry.digest.high), static_cast<uint64_t>(entry.digest.low)}),
               ranked);
    }
    if (!entry.notes || !finds_near_) return;
    const TextSketch& sketch = entry.notes->sketch;
    // A page that awaits translation is still its own edition's, and other canonical URLs say "not one page".
    const std::string edition = entry.notes->language + LanguageFolders(url) + ' ' + entry.notes->canonical;
    out.Emit(HashKey(kSameMainText, {sketch.title_and_text, sketch.pieces}) + edition, ranked);
    StoreBigEndian(ranked.data(), sketch.pieces);
    out.Emit(HashKey(kSameTitle, {sketch.title}) + edition, ranked);
  }

 private:
  bool finds_near_;
};

struct RankedPage {
  explicit RankedPage(std::string_view value) {
    DataInput in(value.substr(kLengthBytes));
    rank = in.Bytes(kRankBytes);
    url = in.SizedString(false);
    entry = PageEntry::Read(in);
  }

  const TextSketch& sketch() const { return entry.notes->sketch; }
  bool operator<(const RankedPage& other) const {
    return std::forward_as_tuple(rank, url.size(), url) <
           std::forward_as_tuple(other.rank, other.url.size(), other.url);
  }

  std::string rank;
  std::string url;
  PageEntry entry;
};

class DuplicateReducer final : public Reducer {
 public:
  explicit DuplicateReducer(const ReduceTask& task) : duplicates_(task, kByTextTable) {}

  void Reduce(std::string_view key, Values& values) override {
    if (key[0] == kSameTitle) return HideNearCopies(values);
    values.Next();
    const RankedPage best(values.Value());
    duplicates_.Keep(best.url);
    while (values.Next()) {
      const RankedPage page(values.Value());
      if (key[0] != kSameSignature) {
        duplicates_.Hide(page.url, page.entry,
                         key[0] == kSameText ? "they have the same title and text"
                                             : "they have the same title and main text");
      } else if (page.entry.crawl_duplicate || best.entry.crawl_duplicate) {
        duplicates_.Hide(page.url, page.entry, "they have the same signature in the crawldb");
      }
    }
  }

  void Finish() override { duplicates_.Close(); }

 private:
  // The best page of each text that is near the first one's.
  using Cluster = std::vector<RankedPage>;

  // The pages come shortest first, so a cluster is complete once they are much longer than its first.
  void HideNearCopies(Values& values) {
    std::deque<Cluster> open;
    while (values.Next()) {
      RankedPage page(values.Value());
      const TextSketch sketch = page.sketch();
      while (open.size() > kMostOpenClusters ||
             (!open.empty() && open[0][0].sketch().pieces + kMostNearDistance < sketch.pieces)) {
        Settle(open.front());
        open.pop_front();
      }
      const auto near = std::find_if(open.begin(), open.end(), [&](const Cluster& each) {
        return AreNearCopies(each[0].sketch(), sketch);
      });
      Cluster& cluster = near == open.end() ? open.emplace_back() : *near;
      const bool is_known = std::any_of(cluster.begin(), cluster.end(), [&](const RankedPage& member) {
        return member.sketch().title_and_text == sketch.title_and_text;
      });
      if (!is_known && cluster.size() <= kMostNearCopies) cluster.push_back(std::move(page));
    }
    for (Cluster& cluster : open) Settle(cluster);
  }

  void Settle(Cluster& cluster) {
    if (cluster.size() > kMostNearCopies) return;
    std::sort(cluster.begin(), cluster.end());
    duplicates_.Keep(cluster[0].url);
    for (size_t i = 1; i < cluster.size(); ++i) {
      if (!AreNearCopies(cluster[0].sketch(), cluster[i].sketch())) continue;
      duplicates_.Hide(cluster[i].url, cluster[i].entry,
                       "they have the same title and nearly the same main text");
    }
  }

  DuplicateWriter duplicates_;
};

void DefineDuplicates(Job& job, const Config&, bool finds_near) {
  job.make_mapper = [finds_near](const MapTask&) { return std::make_unique<DuplicateMapper>(finds_near); };
  job.make_reducer = [](const ReduceTask& task) { return std::make_unique<DuplicateReducer>(task); };
}

}  // namespace

Job MakeDedupJob(const std::string& entries, size_t partitions, bool finds_near, const Config& config) {
  Job job{.name = "index, finding duplicates",
          .inputs = {{JobInput::Kind::kMapped, entries, PageEntry::kJavaClass}},
          .partitions = partitions};
  SetTasks<DefineDuplicates>(job, config, finds_near);
  return job;
}

}  // namespace nuthatch::indexer
