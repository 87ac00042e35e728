#include "segment/table.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/steady_read.h"
#include "base/strings.h"
#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"

namespace nuthatch {
namespace {

template <typename... Records>
std::string Reencode(std::string_view java_class, std::string_view bytes, DataInput::Strings strings) {
  std::string current;
  ((current += java_class == Records::kJavaClass ? Encode(Decode<Records>(bytes, strings)) : ""), ...);
  return current;
}

}  // namespace

std::string PartName(size_t number) { return fmt::format("part-r-{:05}", number); }

std::vector<std::string> PartFiles(const std::string& table) {
  std::vector<std::string> files;
  for (const std::string& name : ListDirectory(table)) {
    if (!name.starts_with("part-")) continue;
    const std::string path = JoinPath(table, name);
    // Look-ups pick a part by its place in this list, and a gap means lost records.
    if (ParseInt(name.substr(name.rfind('-') + 1)) != static_cast<int64_t>(files.size())) {
      throw Error(fmt::format("{} has {} where part {} should be", table, name, files.size()));
    }
    files.push_back(IsDirectory(path) ? JoinPath(path, "data") : path);
  }
  if (files.empty()) throw Error(fmt::format("{} has no part files", table));
  return files;
}

uint64_t TableBytes(const std::string& table) {
  uint64_t bytes = 0;
  for (const std::string& file : PartFiles(table)) bytes += FileSize(file);
  return bytes;
}

TableVersion VersionOfTable(const std::string& table) {
  const FileFacts facts = Examine(table).value_or(FileFacts());
  return {facts.id, facts.modified_nanos};
}

PartReader::PartReader(const std::string& file, std::string_view java_class)
    : SequenceReader(file), holds_datums_(java_class == CrawlDatum::kJavaClass) {
  if (ValueClass() != java_class)
    throw Error(fmt::format("{} holds {}, not {}", file, ValueClass(), java_class));
}

std::string_view PartReader::Value() {
  const std::string_view stored = SequenceReader::Value();
  // Jobs copy datums as bytes, so old ones are brought up to date here.
  const bool old_datum = holds_datums_ && !stored.starts_with(char{CrawlDatum::kVersion});
  if (KeyClass() == DataInput::Strings::kText && !old_datum) return stored;
  try {
    return upgraded_ =
               Reencode<CrawlDatum, Content, ParseData, ParseText, Inlinks>(ValueClass(), stored, KeyClass());
  } catch (const DecodeError& error) {
    Reject(error.what());
  }
}

std::string_view PartReader::Deflated() {
  const bool may_be_upgraded = holds_datums_ || KeyClass() != DataInput::Strings::kText;
  return may_be_upgraded ? std::string_view() : SequenceReader::Deflated();
}

std::vector<std::unique_ptr<PartReader>> OpenParts(const std::string& table, std::string_view java_class) {
  const auto open = [&] {
    std::vector<std::unique_ptr<PartReader>> parts;
    for (const std::string& file : PartFiles(table))
      parts.push_back(std::make_unique<PartReader>(file, java_class));
    return parts;
  };
  return ReadSteadily([&] { return VersionOfTable(table); }, open);
}

TableLookup::TableLookup(std::string table, std::string_view java_class)
    : table_(std::move(table)), java_class_(java_class) {
  Open();
}

// If the table is replaced between the two steps, it is only opened once more than it need be.
void TableLookup::Open() {
  const TableVersion version = VersionOfTable(table_);
  std::vector<std::unique_ptr<PartReader>> readers = OpenParts(table_, java_class_);
  version_ = version;
  parts_.clear();
  for (std::unique_ptr<PartReader>& reader : readers) {
    const uint64_t first_record = reader->Position();
    parts_.push_back({std::move(reader), first_record});
  }
}

void TableLookup::Refresh() {
  if (VersionOfTable(table_) != version_) Open();
}

// That of the URL's part. It is read by its path, so the parts may have to be opened again to match it.
MapFileIndex TableLookup::LoadIndex(std::string_view url) {
  const auto load = [&] {
    Refresh();
    return MapFileIndex(ParentPath(HomeOf(url).reader->Path()));
  };
  return ReadSteadily([this] { return VersionOfTable(table_); }, load);
}

void TableLookup::Visit(std::string_view url, const std::function<void(PartReader&)>& visit) {
  if (HomeOf(url).reader->Path().ends_with("/data")) {
    // While a part has its index, its reader is at the first record of some key. Look-ups that come in order
    // go on from there.
    const bool was_placed = HomeOf(url).index.has_value();
    MapFileIndex index = was_placed ? std::move(*HomeOf(url).index) : LoadIndex(url);
    Part& home = HomeOf(url);
    PartReader& reader = *home.reader;
    home.index.reset();
    const auto seek = [&](uint64_t position) {
      reader.Seek(std::max(home.first_record, position));
      return reader.Next();
    };
    const uint64_t start = index.ScanStart(url);
    bool more = (was_placed && reader.Key() <= url && start < reader.Position()) || seek(start);
    for (; more && reader.Key() <= url; more = reader.Next()) {
      if (reader.Key() == url) visit(reader);
    }
    if (more || seek(0)) home.index = std::move(index);
    return;
  }
  for (Part& part : parts_) {
    for (part.reader->Seek(part.first_record); part.reader->Next();) {
      if (part.reader->Key() == url) visit(*part.reader);
    }
  }
}

}  // namespace nuthatch
