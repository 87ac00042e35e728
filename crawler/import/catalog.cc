// A mark is kMarkHeader, whose last byte is the version; the number of entries; the entries, sorted; and the
// URLs, each a Text. An entry is a key's two halves, a time and an offset among the URLs. Numbers have 8
// little-endian bytes. An empty file lists nothing. At the end come the XXH3 hash of all before it and
// kMarkFooter; the first release wrote neither.

#include "crawler/import/catalog.h"

#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <span>

#include "base/directory.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

using MarkEntry = CatalogWriter::Entry;
static_assert(sizeof(MarkEntry) == 32);

constexpr std::string_view kMarkHeader = "nuthatch import\x01";
constexpr std::string_view kMarkFooter("\0\0\0\0hash", 8);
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
  if (mark.empty()) return {};
  return {reinterpret_cast<const MarkEntry*>(mark.data() + kMarkEntriesStart),
          LoadLittleEndian<uint64_t>(mark.data() + kMarkHeader.size())};
}

MappedFile MapImportMark(const std::string& path) {
  MappedFile file(path);
  const std::string_view mark = file.Bytes();
  if (mark.empty()) return file;
  if (!mark.starts_with(kMarkHeader)) throw CorruptError(path, 0, "not a list that this release can read");
  if (mark.size() < kMarkEntriesStart ||
      EntriesOfMark(mark).size() > (mark.size() - kMarkEntriesStart) / sizeof(MarkEntry)) {
    throw CorruptError(path, mark.size(), "the file is cut short");
  }
  return file;
}

std::string UrlInMark(const std::string& path, std::string_view mark, const MarkEntry& entry) {
  try {
    DataInput in(mark.substr(kMarkEntriesStart + EntriesOfMark(mark).size_bytes()));
    in.Bytes(entry.url_offset);
    return std::string(in.Text());
  } catch (const DecodeError& error) {
    throw CorruptError(path, mark.size(), error.what());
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

void CatalogWriter::Save(const std::string& path) {
  std::sort(entries_.begin(), entries_.end());
  entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
  std::string bytes(kMarkHeader);
  AppendLittleEndian<uint64_t>(bytes, entries_.size());
  OutputFile file(path);
  XXH3_state_t hash{};
  XXH3_64bits_reset(&hash);
  const std::string_view entries(reinterpret_cast<const char*>(entries_.data()),
                                 entries_.size() * sizeof(Entry));
  for (const std::string_view piece : {std::string_view(bytes), entries, std::string_view(urls_)}) {
    XXH3_64bits_update(&hash, piece.data(), piece.size());
    file.Write(piece);
  }
  bytes.clear();
  AppendLittleEndian<uint64_t>(bytes, XXH3_64bits_digest(&hash));
  file.Write(bytes.append(kMarkFooter));
  file.Sync();
}

std::string PrepareImportMark(const std::string& segment, size_t part, size_t parts) {
  const std::string mark = JoinPath(segment, kImportedMark);
  CreateDirectories(parts == 1 ? segment : mark);
  return parts == 1 ? mark : JoinPath(mark, PartName(part));
}

std::vector<std::string> ImportMarkFiles(const std::string& segment) {
  const std::string mark = JoinPath(segment, kImportedMark);
  const std::optional<FileFacts> facts = Examine(mark);
  if (!facts) return {};
  if (!facts->is_directory) return {mark};
  std::vector<std::string> files = ListDirectory(mark);
  std::erase_if(files, [](const std::string& name) { return !name.starts_with("part-"); });
  for (size_t part = 0; part < files.size(); ++part) files[part] = JoinPath(mark, PartName(part));
  return files;
}

void ForEachMarkEntry(const std::string& file,
                      const std::function<void(std::string_view, CatalogKey, int64_t)>& visit) {
  const MappedFile mark = MapImportMark(file);
  for (const MarkEntry& entry : EntriesOfMark(mark.Bytes()))
    visit(UrlInMark(file, mark.Bytes(), entry), entry.key, entry.time);
}

void VerifyImportMark(const std::string& file) {
  const MappedFile mapped = MapImportMark(file);
  const std::string_view mark = mapped.Bytes();
  if (mark.empty()) return;
  if (mark.ends_with(kMarkFooter)) {
    const size_t end = mark.size() - kMarkFooter.size() - sizeof(uint64_t);
    if (XXH3_64bits(mark.data(), end) == LoadLittleEndian<uint64_t>(&mark[end])) return;
    throw CorruptError(file, end, "the checksum of the whole file is wrong");
  }
  const std::span<const MarkEntry> entries = EntriesOfMark(mark);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (UrlInMark(file, mark, entries[i]).starts_with("http") && (i == 0 || entries[i - 1] < entries[i]))
      continue;
    throw CorruptError(file, kMarkEntriesStart + i * sizeof(MarkEntry),
                       "an entry is out of order, or has no URL");
  }
}

void Catalog::Refresh() {
  std::map<std::string, std::vector<Part>> current;
  for (const std::string& segment : ListSegments(directory_)) {
    for (const std::string& file : ImportMarkFiles(segment)) {
      // A mapping outlasts a merge that removes the segment.
      current[segment].push_back({file, IsRemote(file) ? std::nullopt : std::optional(MapImportMark(file))});
    }
  }
  marks_ = std::move(current);
}

void Catalog::Search(const std::string& segment, Part& part, CatalogKey key, int64_t time,
                     std::optional<Match>& latest) {
  if (!part.mark) part.mark = MapImportMark(part.file);
  const std::span<const MarkEntry> entries = EntriesOfMark(part.mark->Bytes());
  const auto after = std::upper_bound(entries.begin(), entries.end(), MarkEntry{key, time, UINT64_MAX});
  if (after == entries.begin()) return;
  const MarkEntry& entry = after[-1];
  if (entry.key == key && (!latest || entry.time >= latest->time))
    latest = {entry.time, segment, UrlInMark(part.file, part.mark->Bytes(), entry)};
}

std::optional<Catalog::Match> Catalog::Latest(std::string_view url, CatalogKey key, int64_t time) {
  std::optional<Match> latest;
  for (auto& [segment, parts] : marks_)
    Search(segment, parts[HashPartition(url, parts.size())], key, time, latest);
  return latest;
}

std::optional<Catalog::Match> Catalog::WithAlias(std::string_view alias, std::string_view likely_url) {
  if (alias.empty()) return std::nullopt;
  const CatalogKey key = CatalogKey::OfAlias(alias);
  std::optional<Match> latest = Latest(likely_url, key);
  if (latest && latest->url == likely_url) return latest;
  for (auto& [segment, parts] : marks_) {
    for (Part& part : parts) Search(segment, part, key, INT64_MAX, latest);
  }
  return latest;
}

}  // namespace nuthatch
