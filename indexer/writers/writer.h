#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "indexer/writers/writer_file.h"

namespace nuthatch {
class Config;
}

namespace nuthatch::indexer {

// A Solr core, or an index of OpenSearch or Elasticsearch, and how to write to it.
struct Writer {
  enum class Engine { kSolr, kOpenSearch, kElasticsearch };

  // "Solr at URL". It holds no secret.
  std::string Name() const;

  Engine engine;
  std::vector<std::string> urls;  // Of the core or the index. Any one will do.

  std::string username;
  std::string password;
  std::string authorization;  // The whole value of that header, in their place.
  std::string ca_file;

  size_t most_batch_documents = 1000;
  size_t most_batch_bytes = 8 << 20;
  int64_t retries = 0;
  int64_t first_pause_millis = 0;
  int64_t timeout_millis = 0;

  std::set<std::string, std::less<>> unsent_fields;  // Ours, which Nutch's settings would not give.
  std::vector<FieldMapping> mappings;
  std::string weight_field;
  bool adds_domain = false;
  double score_power = 0;

  // Nothing that the user set chose it: it is Nutch's default, on this machine's port 8983.
  bool is_stock = false;
};

// The file of authorities that the settings name for all writers, or an empty path.
std::string CaFileOfWriters(const Config& config);

// Those that index-writers.xml and plugin.includes enable, and those that our own properties name. Warns of
// each enabled writer that is of another kind.
std::vector<Writer> ConfiguredWriters(const Config& config);

}  // namespace nuthatch::indexer
