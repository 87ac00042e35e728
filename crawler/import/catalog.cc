// A mark is kMarkHeader, whose last byte is the version; the number of entries; the entries, sorted; and the
// URLs, each a Text. An entry is a key's two halves, a time and an offset among the URLs. Numbers have 8
// little-endian bytes. An empty file lists nothing.

#include "crawler/import/catalog.h"

#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/directory.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

using MarkEntry = CatalogWriter::Entry;
static_assert(sizeof(MarkEntry) == 32);

constexpr std::string_view kMarkHeader = "nuthatch import\x01";
constexpr size_t kMarkEntriesStart = kMarkHeader.size() + 8;

CatalogKey HashedKey(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

CatalogKey ReadCatalogKey(DataInput& in) {
  return {static_cast<uint64_t>(in.Long()), static_cast<uint64_t>(in.Long())};
}

void WriteCatalogKey(DataOutput& out, CatalogKey key) {
  out.Long(key.high);
  out.Long(key.low);
}

std::span<const MarkEntry> EntriesOfMark(std::string_view mark) {
  return {reinterpret_cast<const MarkEntry*>(mark.data() + kMarkEntriesStart),
          LoadLittleEndian<uint64_t>(mark.data() + kMarkHeader.size())};
}

MappedFile MapImportMark(const std::string& path) {
  MappedFile file(path);
  const std::string_view mark = file.Bytes();
  if (!mark.starts_with(kMarkHeader)) throw CorruptError(path, 0, "not a list that this release can read");
  if (mark.size() < kMarkEntriesStart ||
      EntriesOfMark(mark).size() > (mark.size() - kMarkEntriesStart) / sizeof(MarkEntry)) {
    throw CorruptError(path, mark.size(), "the file is cut short");
  }
  return file;
}

std::string UrlInMark(const std::string& segment, std::string_view mark, const MarkEntry& entry) {
  try {
    DataInput in(mark.substr(kMarkEntriesStart + EntriesOfMark(mark).size_bytes()));
    in.Bytes(entry.url_offset);
    return std::string(in.Text());
  } catch (const DecodeError& error) {
    throw CorruptError(JoinPath(segment, kImportedMark), mark.size(), error.what());
  }
}

}  // namespace

CatalogKey CatalogKey::OfPage(std::string_view url) { return HashedKey(fmt::format("page {}", url)); }

CatalogKey CatalogKey::OfVersion(std::string_view url, const Capture& capture) {
  const CatalogKey body = HashedKey(capture.body);
  return HashedKey(fmt::format("version {} {} {:x} {:x} {}", url, capture.status, body.high, body.low,
                               capture.headers.Get("Location")));
}

CatalogKey CatalogKey::OfDenial(std::string_view url) { return HashedKey(fmt::format("denial {}", url)); }

CatalogKey CatalogKey::OfAlias(std::string_view alias) { return HashedKey(fmt::format("alias {}", alias)); }

CaptureNote CaptureNote::Read(DataInput& in) {
  CaptureNote note{static_cast<uint64_t>(in.Long()), in.Long(), ReadCatalogKey(in)};
  for (size_t left = in.Count(); left > 0; --left) note.body_keys.push_back(ReadCatalogKey(in));
  return note;
}

void CaptureNote::Write(DataOutput& out) const {
  out.Long(sequence);
  out.Long(time);
  WriteCatalogKey(out, version);
  out.Count(body_keys.size());
  for (const CatalogKey key : body_keys) WriteCatalogKey(out, key);
}

void CatalogWriter::Add(std::string_view url, const CaptureNote& note) {
  const uint64_t offset = AddUrl(url);
  Add({note.version, note.time, offset});
  for (const CatalogKey key : note.body_keys) Add({key, note.time, offset});
}

uint64_t CatalogWriter::AddUrl(std::string_view url) {
  const uint64_t offset = urls_.size();
  DataOutput(urls_).Text(url);
  return offset;
}

void CatalogWriter::Save(const std::string& segment) {
  std::sort(entries_.begin(), entries_.end());
  entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
  std::string header(kMarkHeader);
  AppendLittleEndian<uint64_t>(header, entries_.size());
  OutputFile file(JoinPath(segment, kImportedMark));
  file.Write(header);
  file.Write({reinterpret_cast<const char*>(entries_.data()), entries_.size() * sizeof(Entry)});
  file.Write(urls_);
  file.Sync();
}

void MergeImportMarks(const std::vector<std::string>& sources, const std::vector<std::string>& merged) {
  std::vector<CatalogWriter> writers(merged.size());
  std::unordered_map<std::string, std::pair<CatalogWriter*, uint64_t>> homes;  // With the URL's offset.
  for (size_t i = 0; i < merged.size(); ++i) {
    for (const std::string& file : PartFiles(JoinPath(merged[i], kCrawlFetch))) {
      for (PartReader part(file, CrawlDatum::kJavaClass); part.Next();) {
        const auto [home, is_new] = homes.try_emplace(std::string(part.Key()));
        if (is_new) home->second = {&writers[i], writers[i].AddUrl(part.Key())};
      }
    }
  }
  for (const std::string& source : sources) {
    const std::string path = JoinPath(source, kImportedMark);
    if (FileSize(path) == 0) continue;
    const MappedFile mark = MapImportMark(path);
    for (const MarkEntry& entry : EntriesOfMark(mark.Bytes())) {
      const auto home = homes.find(UrlInMark(source, mark.Bytes(), entry));
      if (home != homes.end()) home->second.first->Add({entry.key, entry.time, home->second.second});
    }
  }
  for (size_t i = 0; i < merged.size(); ++i) writers[i].Save(merged[i]);
}

void Catalog::Refresh() {
  std::map<std::string, MappedFile> current;
  for (const std::string& segment : ListSegments(directory_)) {
    const std::string path = JoinPath(segment, kImportedMark);
    if (Exists(path) && FileSize(path) > 0) current.emplace(segment, MapImportMark(path));
  }
  marks_ = std::move(current);
}

std::optional<Catalog::Match> Catalog::Latest(CatalogKey key, int64_t time) const {
  std::optional<Match> latest;
  for (const auto& [segment, mark] : marks_) {
    const std::span<const MarkEntry> entries = EntriesOfMark(mark.Bytes());
    const auto after = std::upper_bound(entries.begin(), entries.end(), MarkEntry{key, time, UINT64_MAX});
    if (after == entries.begin()) continue;
    const MarkEntry& entry = after[-1];
    if (entry.key == key && (!latest || entry.time >= latest->time)) {
      latest = {entry.time, segment, UrlInMark(segment, mark.Bytes(), entry)};
    }
  }
  return latest;
}

}  // namespace nuthatch
