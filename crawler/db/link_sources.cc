#include "crawler/db/link_sources.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "base/directory.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr std::string_view kSourcesHeader("\0\0\0\1", 4);
constexpr size_t kSourceBytes = 16;

uint64_t UrlHash(std::string_view url) { return XXH3_64bits(url.data(), url.size()); }

// Takes the entries before `hash` off the front of `entries`.
std::string_view TakeBefore(uint64_t hash, std::string_view& entries) {
  size_t size = 0;
  while (size < entries.size() && LoadBigEndian<uint64_t>(&entries[size]) < hash) size += kSourceBytes;
  return std::exchange(entries, entries.substr(size)).substr(0, size);
}

std::string_view EntriesOfSources(const std::string& path, std::optional<MappedFile>& file) {
  const std::string_view bytes = Exists(path) ? file.emplace(path).Bytes() : kSourcesHeader;
  if (!bytes.starts_with(kSourcesHeader) || bytes.size() % kSourceBytes != kSourcesHeader.size()) {
    throw CorruptError(path, 0, "not a whole list of pages; the linkdb works without it");
  }
  return bytes.substr(kSourcesHeader.size());
}

bool BeginsWithHash(std::string_view entries, uint64_t hash) {
  return !entries.empty() && LoadBigEndian<uint64_t>(entries.data()) == hash;
}

}  // namespace

void LinkSources::Collect(const std::string& known, const std::vector<std::string>& segments, UrlCheck check,
                          const std::string& versions, const std::string& next_known) {
  std::optional<MappedFile> file;
  const std::string_view entries = EntriesOfSources(known, file);
  std::vector<Version> found;
  for (size_t i = 0; i < segments.size(); ++i) AddSegment(segments[i], i, check, found);
  std::sort(found.begin(), found.end(), [](const Version& a, const Version& b) {
    return std::tie(a.hash, b.fetched, b.segment) < std::tie(b.hash, a.fetched, a.segment);
  });
  const auto same_page = [](const Version& a, const Version& b) { return a.hash == b.hash; };
  found.erase(std::unique(found.begin(), found.end(), same_page), found.end());
  MergeWithKnown(entries, found, next_known);
  WriteFile(versions, {reinterpret_cast<const char*>(found.data()), found.size() * sizeof(Version)});
}

void LinkSources::Verify(const std::string& known) {
  std::optional<MappedFile> file;
  const std::string_view entries = EntriesOfSources(known, file);
  for (size_t at = kSourceBytes; at < entries.size(); at += kSourceBytes) {
    if (LoadBigEndian<uint64_t>(&entries[at - kSourceBytes]) >= LoadBigEndian<uint64_t>(&entries[at]))
      throw CorruptError(known, kSourcesHeader.size() + at, "the pages are out of order");
  }
}

LinkSources::LinkSources(const std::string& versions)
    : file_(versions),
      versions_(reinterpret_cast<const Version*>(file_.Bytes().data()),
                file_.Bytes().size() / sizeof(Version)),
      bucket_shift_(64 - std::bit_width(versions_.size() / 4 + 1)) {
  bucket_starts_.resize((UINT64_MAX >> bucket_shift_) + 2);
  for (const Version& version : versions_) ++bucket_starts_[(version.hash >> bucket_shift_) + 1];
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
}

// Reads the small crawl_fetch, and only the keys of parse_data.
void LinkSources::AddSegment(const std::string& path, size_t segment, UrlCheck& check,
                             std::vector<Version>& versions) {
  if (!IsFetched(path)) return;
  std::vector<uint64_t> parsed;
  for (const std::string& file : PartFiles(JoinPath(path, kParseData))) {
    for (PartReader part(file, ParseData::kJavaClass); part.Next();) parsed.push_back(UrlHash(part.Key()));
  }
  std::sort(parsed.begin(), parsed.end());
  ForEachRecord<CrawlDatum>(JoinPath(path, kCrawlFetch), [&](std::string_view url, const CrawlDatum& fetch) {
    if (fetch.status == CrawlStatus::kFetchSuccess &&
        std::binary_search(parsed.begin(), parsed.end(), UrlHash(url)) && check.Passes(url)) {
      versions.push_back({UrlHash(url), fetch.fetch_time, segment});
    }
  });
}

const LinkSources::Version* LinkSources::Find(std::string_view url) const {
  const uint64_t hash = UrlHash(url);
  const size_t bucket = hash >> bucket_shift_;
  for (size_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
    if (versions_[i].hash == hash) return &versions_[i];
  }
  return nullptr;
}

bool LinkSources::IsOutdated(std::string_view url, size_t segment) const {
  const Version* version = Find(url);
  return version != nullptr && version->segment != segment;
}

bool LinkSources::IsReplaced(std::string_view url) const {
  const Version* version = Find(url);
  return version != nullptr && version->segment != kInLinkDb;
}

void LinkSources::MergeWithKnown(std::string_view known, std::vector<Version>& versions,
                                 const std::string& next_known) {
  OutputFile file(next_known);
  file.Write(kSourcesHeader);
  std::string_view rest = known;
  std::string entry;
  for (Version& version : versions) {
    file.Write(TakeBefore(version.hash, rest));
    if (BeginsWithHash(rest, version.hash)) {
      const int64_t fetched = DataInput(rest.substr(sizeof version.hash)).Long();
      if (fetched > version.fetched) version = {version.hash, fetched, kInLinkDb};
      rest.remove_prefix(kSourceBytes);
    }
    entry.clear();
    AppendBigEndian(entry, version.hash);
    DataOutput(entry).Long(version.fetched);
    file.Write(entry);
  }
  file.Write(rest);
  file.Close();
}

}  // namespace nuthatch
