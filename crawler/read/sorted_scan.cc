#include "crawler/read/sorted_scan.h"

#include "base/progress.h"
#include "segment/table.h"

namespace nuthatch {

void ScanInOrder(const std::string& table, std::string_view java_class,
                 const std::function<void(std::string_view url, std::string_view bytes)>& visit) {
  constexpr uint64_t kBatch = 4096;
  std::vector<std::unique_ptr<RecordStream>> parts;
  for (std::unique_ptr<PartReader>& part : OpenParts(table, java_class)) parts.push_back(std::move(part));
  MergedStream records(std::move(parts), MergedStream::Ties::kByStream);
  Progress progress("reading", "URLs");
  for (uint64_t count = 1; records.Next(); ++count) {
    try {
      visit(records.Key(), records.Value());
    } catch (const DecodeError& error) {
      records.Reject(error.what());
    }
    if (count % kBatch == 0) progress.Add(kBatch);
  }
}

}  // namespace nuthatch
