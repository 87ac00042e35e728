#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nuthatch/client.h"
#include "rpc/node/deployment.h"
#include "shard/manifest.h"

namespace nuthatch {
class Config;
}

namespace nuthatch::rpc {

// What is being served, and from where, at one moment.
struct ClusterView {
  Deployment deployment;  // Its epoch is 0 while there is nothing to serve.
  shard::Manifest manifest;
  std::vector<NodeReport> nodes;

  // The nodes that are up and hold the shard, as positions in `nodes`.
  std::vector<size_t> Holders(uint32_t shard) const;
  std::vector<std::string> MissingShards() const;
};

// Answers searches from the newest generation, which it follows by itself. Thread-safe. A bad request throws
// searcher::QueryError, and one that cannot be served now SearchError.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Results Search(const Request& request) = 0;
  virtual std::vector<std::string> Complete(const std::string& text, uint32_t count) = 0;
  virtual std::shared_ptr<const ClusterView> View() const = 0;

  // Lines in Prometheus's format about what only this kind of backend does.
  virtual std::string Metrics() const { return {}; }

  // How many threads may usefully call it at once.
  virtual size_t Concurrency() const = 0;
};

inline constexpr uint32_t kMostCompletions = 100;

// Searches an index or a crawl in this process. A crawl need not have been indexed yet.
std::unique_ptr<Backend> OpenLocalBackend(const std::string& path, const Config& config);

// Searches the nodes that a file lists, and follows changes to the file.
std::unique_ptr<Backend> OpenBroker(const std::string& servers_file, const Config& config);

}  // namespace nuthatch::rpc
