#include "segment/segment_writer.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/sort/sorter.h"
#include "segment/segment_tables.h"

namespace nuthatch {
namespace {

SegmentTables TablesOf(const SegmentWriter::Options& options) {
  return {options.fetch, options.content, options.parse};
}

std::string CreatedDirectory(const std::string& path) {
  CreateDirectories(path);
  return path;
}

std::string JournalPathFor(const std::string& segment, const SegmentWriter::Options& options) {
  TablesOf(options).RequireAbsent(segment);
  return JoinPath(segment, options.fetch ? ".fetch-journal" : ".parse-journal");
}

// Turns a journal into tables. Only the place of each value is sorted; the value is then copied once.
class TableBuilder {
 public:
  TableBuilder(Journal& journal, const std::vector<uint64_t>& left_out, const SegmentWriter::Options& options,
               std::string directory, size_t first_part = 0)
      : journal_(journal),
        left_out_(left_out),
        options_(options),
        directory_(std::move(directory)),
        first_part_(first_part),
        spill_(JoinPath(directory_, "spill-" + std::to_string(first_part))),
        places_({spill_, options.sort_memory_bytes, kSegmentTableSpecs.size() * options.partitions}) {}

  void Build() {
    journal_.Flush();
    ParallelFor(2, [this](size_t task) { task == 0 ? WriteCrawlParse() : SortPlaces(); });
    ParallelFor(kSegmentTableSpecs.size() * options_.partitions, [this](size_t task) {
      const SegmentTable table = kSegmentTableSpecs[task / options_.partitions].table;
      if (IsSorted(table)) WritePart(table, task % options_.partitions);
    });
    RemoveAll(spill_);
  }

 private:
  void WriteCrawlParse() {
    if (!options_.parse) return;
    SegmentPartWriter part(directory_, SegmentTable::kForCrawlParse, first_part_);
    journal_.Replay([&](uint64_t offset, std::string_view records) {
      if (IsLeftOut(offset)) return;
      for (DataInput in(records); !in.Rest().empty();) {
        const PageRecords::Entry entry = PageRecords::ReadEntry(in);
        if (entry.table == SegmentTable::kForCrawlParse) part.Append(entry.url, entry.stored);
      }
    });
    part.Close();
  }

  void SortPlaces() {
    std::string place;
    journal_.Replay([&](uint64_t offset, std::string_view records) {
      if (IsLeftOut(offset)) return;
      for (DataInput in(records); !in.Rest().empty();) {
        const PageRecords::Entry entry = PageRecords::ReadEntry(in);
        if (!IsSorted(entry.table)) continue;
        place.clear();
        AppendBigEndian(place, offset + static_cast<uint64_t>(entry.stored.data() - records.data()));
        AppendBigEndian<uint64_t>(place, entry.stored.size());
        places_.Add(Slot(entry.table, HashPartition(entry.url, options_.partitions)), entry.url, place);
      }
    });
    places_.Finish();
  }

  void WritePart(SegmentTable table, size_t part) {
    const InputFile source(journal_.Path());
    SegmentPartWriter writer(directory_, table, first_part_ + part);
    std::string stored;
    for (const auto places = Sorter::Open({&places_}, Slot(table, part)); places->Next();) {
      stored.resize(LoadBigEndian<uint64_t>(places->Value().data() + 8));
      source.Read(LoadBigEndian<uint64_t>(places->Value().data()), stored.data(), stored.size());
      writer.Append(places->Key(), stored);
    }
    writer.Close();
  }

  bool IsLeftOut(uint64_t offset) const {
    return std::binary_search(left_out_.begin(), left_out_.end(), offset);
  }

  bool IsSorted(SegmentTable table) const {
    return table != SegmentTable::kForCrawlParse && TablesOf(options_).Has(table);
  }

  size_t Slot(SegmentTable table, size_t part) const {
    return static_cast<size_t>(table) * options_.partitions + part;
  }

  Journal& journal_;
  const std::vector<uint64_t>& left_out_;
  const SegmentWriter::Options& options_;
  std::string directory_;
  size_t first_part_;
  std::string spill_;
  Sorter places_;
};

}  // namespace

SegmentWriter::SegmentWriter(std::string segment, Options options)
    : segment_(std::move(segment)),
      options_(options),
      lock_(CreatedDirectory(segment_)),
      journal_(JournalPathFor(segment_, options_)) {}

void SegmentWriter::ForEachJournaled(const std::function<void(const PageRecords::Entry&)>& visit) {
  ForEachJournaledSet([&visit](uint64_t, std::string_view records) {
    for (DataInput in(records); !in.Rest().empty();) visit(PageRecords::ReadEntry(in));
  });
}

void SegmentWriter::ForEachJournaledSet(const std::function<void(uint64_t, std::string_view)>& visit) {
  const std::lock_guard lock(mutex_);
  journal_.Flush();
  journal_.Replay(visit);
}

void SegmentWriter::Append(std::string_view records) {
  const std::lock_guard lock(mutex_);
  journal_.Append(records);
}

void SegmentWriter::Flush() {
  const std::lock_guard lock(mutex_);
  journal_.Flush();
}

void SegmentWriter::Sync() {
  const std::lock_guard lock(mutex_);
  journal_.Sync();
}

void SegmentWriter::Commit(const std::vector<uint64_t>& left_out) {
  const std::lock_guard lock(mutex_);
  const ScratchDirectory scratch(JoinPath(segment_, ".commit"));
  TableBuilder(journal_, left_out, options_, scratch.Path()).Build();
  TablesOf(options_).Publish(scratch.Path(), segment_);
  RemoveAll(journal_.Path());
}

void SegmentWriter::WriteAsPart(const std::string& directory, size_t part) {
  const std::lock_guard lock(mutex_);
  TableBuilder(journal_, {}, options_, directory, part).Build();
}

}  // namespace nuthatch
