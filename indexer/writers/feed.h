#pragma once

#include <string>
#include <vector>

#include "indexer/indexer.h"
#include "indexer/writers/writer.h"

// Other engines are fed from our own index, after it is published. The index keeps a table of what each has
// taken, so whatever one missed or refused is sent again by the next run.

namespace nuthatch::indexer {

class IndexUpdate;

struct Feed {
  enum class Mode {
    kChanges,     // Only what the engine has not had.
    kSegments,    // That, and every page of the run's segments, as Nutch's `index` sends.
    kNewDeletes,  // Only the deletes that it has not had.
    kAllDeletes,  // Every delete, as Nutch's `clean` sends.
  };

  std::vector<Writer> writers;
  Mode mode = Mode::kChanges;
  // Without it, only pages that say noindex or were taken down are deleted.
  bool deletes_gone = true;
  bool commits = true;
  std::string parameters;  // For Solr: "k1=v1&k2=v2".
};

// The folders that record what engines other than `writers` have taken from the index.
std::vector<std::string> RecordsOfOtherEngines(const std::string& index, const std::vector<Writer>& writers);

// Brings each engine up to the index that `update` has published, and adds to the report. One engine's
// failure is reported there, and does not stop the others.
void FeedEngines(const Feed& feed, const CrawlSource& source, IndexUpdate& update, const Config& config,
                 JobRunner& runner, IndexReport& report);

}  // namespace nuthatch::indexer
