#pragma once

#include <span>
#include <string>
#include <vector>

#include "indexer/writers/engine_link.h"
#include "shard/fields.h"

namespace nuthatch::indexer {

struct EngineChange {
  std::string id;
  std::string document;  // A JSON object; empty to delete.
  std::string fault;     // Why the engine refused it, if it did.
};

// Speaks Solr's JSON update format, or the bulk format of OpenSearch and Elasticsearch. A fault that is not
// one document's throws an Error. Not thread-safe.
class EngineClient {
 public:
  // `writer` must outlive it. `parameters` are Nutch's -params, for Solr's query string.
  EngineClient(const Writer& writer, std::string_view parameters);

  // OpenSearch and Elasticsearch guess a field's type from its first value: a title of "2024-03-01" would get
  // all other titles refused, and a price of 3 would turn 1.5 into 1. So a missing index is made with rules
  // against those guesses. One that exists, or that the writer may not make, is left as it is.
  void CreateIndex(const shard::Schema& schema);

  // Makes the changes, and gives each one that the engine refuses its fault.
  void Send(std::span<EngineChange* const> changes);

  // Shows Solr's searches what was sent. The others do that by themselves.
  void Commit();

 private:
  void SendToSolr(std::span<EngineChange* const> changes);
  // Returns the changes for which the engine was too busy.
  std::vector<EngineChange*> SendInBulk(std::span<EngineChange* const> changes);
  void FindRefused(std::span<EngineChange* const> changes, const EngineLink::Reply& reply);
  void RequireSolrSuccess(const EngineLink::Reply& reply) const;
  std::string Describe(const EngineLink::Reply& reply) const;

  bool is_solr_;
  EngineLink link_;
  std::string solr_path_ = "/update?wt=json";
};

}  // namespace nuthatch::indexer
