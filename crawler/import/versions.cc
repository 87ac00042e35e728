#include "crawler/import/versions.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "crawler/import/catalog.h"

namespace nuthatch {
namespace {

// The last of them takes all of a URL's oldest bodies, so that a page captured each minute floods nothing.
constexpr size_t kMaxCaptureLayers = 8;

struct JournaledCapture {
  std::string url;
  CaptureNote note;
  uint64_t offset;
  size_t size;
  size_t layer = 0;        // How many bodies of the URL come after this one.
  bool is_repeat = false;  // It lies between two captures of the same version, and needs no body.
};

// By URL, and then oldest first.
std::vector<JournaledCapture> JournaledCaptures(SegmentWriter& writer) {
  std::vector<JournaledCapture> captures;
  writer.ForEachJournaledSet([&](uint64_t offset, std::string_view records) {
    for (DataInput in(records); !in.Rest().empty();) {
      const PageRecords::Entry entry = PageRecords::ReadEntry(in);
      if (entry.table != SegmentTable::kForImportedMark) continue;
      captures.push_back({std::string(entry.url), Decode<CaptureNote>(entry.stored), offset, records.size()});
      break;
    }
  });
  std::sort(captures.begin(), captures.end(), [](const JournaledCapture& a, const JournaledCapture& b) {
    return std::tie(a.url, a.note.time, a.note.sequence) < std::tie(b.url, b.note.time, b.note.sequence);
  });
  return captures;
}

// Archives made by browsers hold a style sheet once for each page, which must not cost a segment each time.
// The last of a run keeps its body, so that it wins over a capture from within the run that comes later.
void AssignLayers(std::span<JournaledCapture> of_one_url) {
  size_t layer = 0;
  for (size_t i = of_one_url.size(); i-- > 0;) {
    JournaledCapture& capture = of_one_url[i];
    if (capture.note.body_keys.empty()) continue;
    capture.layer = std::min(layer, kMaxCaptureLayers - 1);
    capture.is_repeat = i > 0 && i + 1 < of_one_url.size() &&
                        of_one_url[i - 1].note.version == capture.note.version &&
                        of_one_url[i + 1].note.version == capture.note.version;
    if (!capture.is_repeat) ++layer;
  }
}

std::string RecordsOfRepeat(std::string_view records) {
  DataInput in(records);
  const PageRecords::Entry fetch = PageRecords::ReadEntry(in);
  auto datum = Decode<CrawlDatum>(fetch.stored);
  if (datum.status == CrawlStatus::kFetchSuccess) datum.status = CrawlStatus::kFetchNotModified;
  PageRecords repeat;
  repeat.AddFetch(fetch.url, datum);
  return repeat.TakeBytes();
}

using CaptureLayer = std::vector<const JournaledCapture*>;

void SaveMark(const CaptureLayer& layer, const std::string& segment) {
  CatalogWriter catalog;
  for (const JournaledCapture* capture : layer) catalog.Add(capture->url, capture->note);
  catalog.Save(PrepareImportMark(segment));
}

void CopyLayer(const CaptureLayer& layer, const InputFile& journal, const std::string& segment) {
  SegmentWriter writer(segment, {});
  std::string records;
  for (const JournaledCapture* capture : layer) {
    records.resize(capture->size);
    journal.Read(capture->offset, records.data(), records.size());
    if (capture->is_repeat) records = RecordsOfRepeat(records);
    writer.Append(records);
  }
  SaveMark(layer, segment);
  writer.Commit();
}

}  // namespace

bool CommitVersions(SegmentWriter& writer, const std::string& segment, const std::string& older_directory) {
  std::vector<JournaledCapture> captures = JournaledCaptures(writer);
  if (captures.empty()) return false;
  for (auto first = captures.begin(); first != captures.end();) {
    const auto end = std::find_if(first, captures.end(),
                                  [&](const JournaledCapture& other) { return other.url != first->url; });
    AssignLayers({first, end});
    first = end;
  }

  std::vector<CaptureLayer> layers;
  std::vector<uint64_t> moved;
  for (const JournaledCapture& capture : captures) {
    layers.resize(std::max(layers.size(), capture.layer + 1));
    layers[capture.layer].push_back(&capture);
    if (capture.layer > 0) moved.push_back(capture.offset);
  }
  std::sort(moved.begin(), moved.end());

  const InputFile journal(writer.JournalPath());
  for (size_t i = 1; i < layers.size(); ++i) {
    CopyLayer(layers[i], journal, JoinPath(older_directory, fmt::format("{:09}", layers.size() - i)));
  }
  SyncPath(older_directory);
  SaveMark(layers[0], segment);
  writer.Commit(moved);
  return true;
}

}  // namespace nuthatch
