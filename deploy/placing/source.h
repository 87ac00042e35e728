#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rpc/node/node_links.h"

namespace nuthatch::deploy {

// A release and a way to its bytes.
struct Source {
  rpc::Release release;

  // The next piece of a file, never empty before its end. Thread-safe, given the calling thread's links. A
  // later `attempt` prefers another copy.
  std::function<std::string(rpc::NodeLinks& links, uint32_t shard, const rpc::ReleaseFile& file,
                            uint64_t offset, size_t attempt)>
      read;

  // In place of `read`: the index on HDFS from which nodes pull the files themselves.
  std::string origin;
};

// The current generation of an index or a crawl. One on this disk is checked against its own checksums, and
// stays readable if the indexer goes on. Of one on HDFS only the manifest is read.
Source SourceOfIndex(const std::string& path);

// A release that those nodes hold.
Source SourceOnNodes(rpc::NodeLinks& links, const std::string& release_id,
                     std::vector<rpc::NodeReport> nodes);

}  // namespace nuthatch::deploy
