#include "cli/check/salvage.h"

#include <algorithm>

#include "base/directory.h"
#include "base/strings.h"
#include "cli/check/record_carver.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr int64_t kMostSalvagedParts = 100'000;

// Each part's SequenceFile by its number, with an empty name for one that is missing.
std::vector<std::string> SurvivingParts(const std::string& table) {
  std::vector<std::string> files;
  for (const std::string& name : Exists(table) ? ListDirectory(table) : std::vector<std::string>()) {
    const int64_t number = ParseInt(name.substr(name.rfind('-') + 1)).value_or(-1);
    if (!name.starts_with("part-") || number < 0 || number >= kMostSalvagedParts) continue;
    files.resize(std::max<size_t>(files.size(), number + 1));
    const std::string path = JoinPath(table, name);
    const std::string file = IsDirectory(path) ? JoinPath(path, "data") : path;
    if (Exists(file)) files[number] = file;
  }
  return files;
}

// Takes carved records, and fills the gaps between them from the spare part.
class SortedPartSalvage {
 public:
  SortedPartSalvage(const Salvage& salvage, const std::string& spare, const std::string& output,
                    SalvageReport& report)
      : salvage_(salvage), writer_(output, salvage.java_class, salvage.compression), report_(report) {
    if (!spare.empty()) spare_.emplace(spare, SequenceReader(spare).ValueClass());
    has_spare_ = spare_ && spare_->Next();
  }

  // A record waits for the next, since a key that has been changed hardly falls between its neighbours.
  void Add(CarvedRecord record) {
    Settle(&record.key);
    waiting_ = std::move(record);
  }

  void NoteGap() { (waiting_ ? gap_after_waiting_ : in_gap_) = true; }

  void Close() {
    Settle(nullptr);
    Fill(nullptr);
    writer_.Close();
  }

 private:
  bool IsInPlace(const CarvedRecord& record, const std::string* next_key) const {
    const std::string& key = record.key;
    const bool is_known = salvage_.is_known_key && salvage_.is_known_key(key);
    if (!record.is_key_proven) return is_known && key > last_key_ && (next_key == nullptr || key < *next_key);
    // Where there is no checksum file, any key may have been changed.
    const bool stands_out = next_key != nullptr && *next_key < key && *next_key >= last_key_;
    return key >= last_key_ && (is_known || !stands_out);
  }

  void Settle(const std::string* next_key) {
    if (!waiting_) return;
    const bool is_in_place = IsInPlace(*waiting_, next_key);
    if (is_in_place) Keep(*waiting_);
    in_gap_ = std::exchange(gap_after_waiting_, false) || !is_in_place;
    waiting_.reset();
  }

  void Keep(const CarvedRecord& record) {
    Fill(&record.key);
    writer_.Append(last_key_ = record.key, record.value);
    ++report_.kept;
  }

  void Fill(const std::string* before) {
    if (!std::exchange(in_gap_, false)) return;
    for (; has_spare_ && (before == nullptr || spare_->Key() < *before); has_spare_ = spare_->Next()) {
      if (spare_->Key() <= last_key_) continue;
      const std::string_view spare = spare_->Value();
      const std::optional<std::string> value = salvage_.derive ? salvage_.derive(spare) : std::string(spare);
      if (!value) continue;
      writer_.Append(spare_->Key(), *value);
      ++report_.restored;
    }
  }

  const Salvage& salvage_;
  MapFileWriter writer_;
  SalvageReport& report_;
  std::optional<PartReader> spare_;
  bool has_spare_ = false;
  std::string last_key_;
  std::optional<CarvedRecord> waiting_;
  bool in_gap_ = false;
  bool gap_after_waiting_ = false;
};

void SalvageSortedPart(const Salvage& salvage, const std::string& file, const std::string& spare,
                       const std::string& output, SalvageReport& report) {
  SortedPartSalvage part(salvage, spare, output, report);
  if (file.empty()) {
    part.NoteGap();
  } else {
    CarveRecords(
        file, salvage.java_class, [&part](CarvedRecord record) { part.Add(std::move(record)); },
        [&part] { part.NoteGap(); });
  }
  part.Close();
}

void SalvageUnsortedPart(const Salvage& salvage, const std::string& file, const std::string& output,
                         SalvageReport& report) {
  SequenceWriter writer(output, salvage.java_class, salvage.compression);
  const auto keep = [&](const CarvedRecord& record) {
    if (!record.is_key_proven) return;
    writer.Append(record.key, record.value);
    ++report.kept;
  };
  if (!file.empty()) CarveRecords(file, salvage.java_class, keep, [] {});
  writer.Close();
}

}  // namespace

SalvageReport SalvageTable(const Salvage& salvage, const std::string& output) {
  std::vector<std::string> files = SurvivingParts(salvage.table);
  std::vector<std::string> spares = SurvivingParts(salvage.spare_table);
  if (files.empty()) files.resize(std::max<size_t>(spares.size(), 1));
  if (spares.size() != files.size()) spares.assign(files.size(), "");

  CreateDirectories(output);
  SalvageReport report;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string part = JoinPath(output, PartName(i));
    salvage.is_sorted ? SalvageSortedPart(salvage, files[i], spares[i], part, report)
                      : SalvageUnsortedPart(salvage, files[i], part, report);
  }
  return report;
}

}  // namespace nuthatch
