#include "indexer/pages/page_history.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/directory.h"
#include "base/pack.h"
#include "base/strings.h"
#include "segment/layout.h"
#include "segment/records/content.h"

namespace nuthatch::indexer {
namespace {

using Table = PageInputs::Table;

std::string_view JavaClassOf(Table table) {
  constexpr std::array kClasses = {PageEntry::kJavaClass,  PageEntry::kJavaClass, CrawlDatum::kJavaClass,
                                   CrawlDatum::kJavaClass, Inlinks::kJavaClass,   ParseData::kJavaClass,
                                   ParseText::kJavaClass,  Content::kJavaClass};
  return kClasses.at(static_cast<size_t>(table));
}

uint64_t WithNumber(uint64_t hash, int64_t number) {
  return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

// A segment may be parsed again, with other settings. That replaces all of its parts.
uint64_t StampOfParse(const std::string& segment, uint64_t hash) {
  const FileFacts part = Examine(PartFiles(JoinPath(segment, kParseData))[0]).value_or(FileFacts());
  return WithNumber(WithNumber(hash, static_cast<int64_t>(part.size)), part.modified_nanos);
}

// The user's own metadata, as from a seed list, may become fields.
uint64_t WithUsersMetadata(uint64_t hash, const CrawlDatum& datum) {
  for (const auto& [key, value] : datum.metadata.Entries()) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr || key.starts_with('_') || key == kProtocolCodeKey) continue;
    hash =
        XXH3_64bits_withSeed(text->data(), text->size(), XXH3_64bits_withSeed(key.data(), key.size(), hash));
  }
  return hash;
}

int64_t HashOfAnchors(const std::vector<Link>& inlinks) {
  std::vector<uint64_t> hashes;
  hashes.reserve(inlinks.size());
  for (const Link& link : inlinks) hashes.push_back(XXH3_64bits(link.anchor.data(), link.anchor.size()));
  std::sort(hashes.begin(), hashes.end());
  return static_cast<int64_t>(
      std::accumulate(hashes.begin(), std::unique(hashes.begin(), hashes.end()), uint64_t{0}));
}

}  // namespace

bool MeansNoPage(CrawlStatus status) {
  return status == CrawlStatus::kDbGone || status == CrawlStatus::kDbRedirPerm ||
         status == CrawlStatus::kDbRedirTemp || status == CrawlStatus::kDbOrphan;
}

// Values come in the order of the inputs, so each table can rely on what those before it have settled.
PageInputs::PageInputs(const std::string& catalog, const std::string& notebook, const CrawlSource& source,
                       uint64_t settings) {
  // Names only break ties, and put the likeliest version first.
  std::vector<std::string> paths = source.segments;
  std::stable_sort(paths.begin(), paths.end(),
                   [](const std::string& a, const std::string& b) { return BaseName(a) > BaseName(b); });
  for (const std::string& path : paths) {
    segments.push_back({path, Exists(JoinPath(path, kImportedMark)), StampOfParse(path, settings)});
  }
  const auto add = [&](Table table, size_t segment, std::string path) {
    inputs.push_back({JobInput::Kind::kSorted, std::move(path), JavaClassOf(table)});
    origins.push_back({table, segment});
  };
  const auto add_of_each_segment = [&](Table table, std::string_view name) {
    for (size_t i = 0; i < paths.size(); ++i) {
      std::string path = JoinPath(paths[i], name);
      // A crawl need not keep the bodies.
      if (table != Table::kBodies || Exists(path)) add(table, i, std::move(path));
    }
  };
  if (Exists(catalog)) add(Table::kCatalog, 0, catalog);
  if (Exists(notebook)) add(Table::kNotebook, 0, notebook);
  if (source.crawldb) add(Table::kCrawlDb, 0, CurrentTable(*source.crawldb, "crawldb"));
  add_of_each_segment(Table::kFetches, kCrawlFetch);
  if (source.linkdb) add(Table::kLinkDb, 0, CurrentTable(*source.linkdb, "linkdb"));
  add_of_each_segment(Table::kData, kParseData);
  add_of_each_segment(Table::kText, kParseText);
  if (source.add_binary_content) add_of_each_segment(Table::kBodies, kContent);
}

std::string PageInputs::Serialize() const {
  std::string bytes = Pack(std::tie(origins, segments));
  for (const JobInput& input : inputs) AppendPlain(bytes, input.path);
  return bytes;
}

PageInputs PageInputs::Deserialize(std::string_view bytes) {
  PageInputs pages;
  TakePlain(bytes, pages.origins);
  TakePlain(bytes, pages.segments);
  for (const Origin& origin : pages.origins) {
    pages.inputs.push_back({JobInput::Kind::kSorted, "", JavaClassOf(origin.table)});
    TakePlain(bytes, pages.inputs.back().path);
  }
  return pages;
}

PageHistory::PageHistory(const PageInputs& inputs, Values& values)
    : inputs_(inputs), values_(values), has_value_(values.Next()) {
  for (; IsAt(Table::kCatalog); Advance()) indexed = Decode<PageEntry>(values.Value());
  for (; IsAt(Table::kNotebook); Advance()) {
    auto noted = Decode<PageEntry>(values.Value());
    if (!indexed || indexed->fingerprint != noted.fingerprint) continue;
    indexed->fetched = noted.fetched;
    indexed->crawl_duplicate = noted.crawl_duplicate;
    indexed->signature = std::move(noted.signature);
    indexed->notes = std::move(noted.notes);
  }
  for (; IsAt(Table::kCrawlDb); Advance()) db = Decode<CrawlDatum>(values.Value());
  if (const int64_t* held = db ? db->metadata.Find<int64_t>(kHeldKey) : nullptr) held_ = *held;
  for (; IsAt(Table::kFetches); Advance()) ReadFetch();
  for (; IsAt(Table::kLinkDb); Advance()) {
    if (HasVersion()) ReadInlinks();
  }
}

int64_t PageHistory::OldestWanted() const {
  return indexed && indexed->fetched < held_ ? indexed->fetched : INT64_MIN;
}

void PageHistory::ReadFetch() {
  const CrawlDatum fetch = CrawlDatum::Peek(values_.Value());
  const PageInputs::Segment& segment = inputs_.segments[origin().segment];
  const bool has_body = fetch.status == CrawlStatus::kFetchSuccess;
  if (has_body) ++fetches_[origin().segment].count;
  if (fetch.fetch_time >= held_) return;
  if (IsGoneOrMoved(fetch.status)) went_ = std::max(went_, fetch.fetch_time);
  if (has_body || fetch.status == CrawlStatus::kFetchNotModified)
    answered_ = std::max(answered_, fetch.fetch_time);
  if (!has_body) return;
  is_imported_ |= segment.is_imported;
  int64_t& newest_here = fetches_[origin().segment].newest;
  newest_here = std::max(newest_here, fetch.fetch_time);
  if (fetch.fetch_time < OldestWanted() || newest_ >= fetch.fetch_time) return;
  newest_ = fetch.fetch_time;
  const uint64_t version = WithNumber(segment.stamp, fetch.fetch_time);
  stamp_.version = static_cast<int64_t>(db ? WithUsersMetadata(version, *db) : version);
}

void PageHistory::ReadInlinks() {
  const std::string_view bytes = values_.Value();
  stamp_.inlinks = static_cast<int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
  const PageStamp* before = indexed && indexed->notes ? &indexed->notes->stamp : nullptr;
  if (before != nullptr && before->version == stamp_.version && before->inlinks == stamp_.inlinks) {
    stamp_.anchors = before->anchors;
    return;
  }
  inlinks_ = Decode<Inlinks>(bytes).links;
  stamp_.anchors = HashOfAnchors(inlinks_);
}

bool PageHistory::IsAsIndexed() const {
  return HasVersion() && indexed && indexed->notes && indexed->notes->stamp.version == stamp_.version &&
         indexed->notes->stamp.anchors == stamp_.anchors;
}

bool PageHistory::IsGone() const {
  return went_ > std::max(answered_, OldestWanted()) || (db && !IsHeld() && MeansNoPage(db->status));
}

bool PageHistory::HasNoIndexAfter(int64_t fetched) const {
  const int64_t* since = db ? db->metadata.Find<int64_t>(kNoIndexKey) : nullptr;
  return since != nullptr && fetched < *since && *since < held_;
}

std::optional<ParsedPage> PageHistory::ReadVersion() {
  std::optional<ParsedPage> page;
  std::map<size_t, size_t> records;  // So far, by segment.
  for (; IsAt(Table::kData); Advance()) {
    const size_t record = records[origin().segment]++;
    const auto [newest, count] = fetches_[origin().segment];
    if (newest == INT64_MIN || newest < OldestWanted() || (page && page->fetched >= newest)) continue;
    auto data = Decode<ParseData>(values_.Value());
    // Among several fetches, only the parse can say which it is of.
    const int64_t fetched =
        count > 1 ? ParseInt(data.content_metadata.Get(kFetchTimeKey)).value_or(newest) : newest;
    if (!data.status.Succeeded() || fetched >= held_ || fetched < OldestWanted()) continue;
    // A new version that does not parse brings back none from before the page went.
    if ((page && page->fetched >= fetched) || (fetched < went_ && newest_ > went_)) continue;
    page = ParsedPage{.fetched = fetched, .data = std::move(data)};
    version_segment_ = origin().segment;
    version_record_ = record;
  }
  return page;
}

void PageHistory::ReadText(ParsedPage& page) {
  page.inlinks = std::move(inlinks_);
  const auto read_table = [this](Table table, const auto& take) {
    for (size_t record = 0; IsAt(table); Advance()) {
      if (origin().segment == version_segment_ && record++ == version_record_) take(values_.Value());
    }
  };
  read_table(Table::kText, [&](std::string_view bytes) { page.text = Decode<ParseText>(bytes).text; });
  read_table(Table::kBodies, [&](std::string_view bytes) { page.body = Decode<Content>(bytes).body; });
}

}  // namespace nuthatch::indexer
