#pragma once

// A node's data directory:
//
//   node.json                            its NodeState; replacing it switches the generation
//   files/, partial/                     the FilePool
//   releases/ID/release.json
//   releases/ID/N/shard-N[.side]/        one shard, which appears whole or not at all

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "base/directory.h"
#include "rpc/node/file_pool.h"
#include "rpc/node/shard_shelf.h"

namespace nuthatch::rpc {

// Stage, FindStaged, Write, Install and Activate are for one thread at a time; the rest is thread-safe.
class NodeStore {
 public:
  struct WantedFile {
    std::string hash;
    uint64_t offset;
  };

  struct StagedFile {
    uint32_t shard;  // One that has it.
    ReleaseFile file;
  };

  // Checks and opens the shards that are there. One that fails is left out with a warning, to be copied
  // again.
  explicit NodeStore(std::string directory);

  ShardShelf& shelf() { return shelf_; }
  const FilePool& pool() const { return pool_; }

  NodeStatus Status() const;
  NodeState State() const;
  std::string ReleaseJson(const std::string& id) const;

  // As in rpc/schema/node_v1.capnp.
  std::vector<WantedFile> Stage(Release release, ShardNumbers shards);
  void Write(const std::string& hash, uint64_t offset, std::string_view bytes);
  std::vector<std::string> Install();
  void Activate(Deployment deployment, std::string address);

  // Throws an Error if no such file has been staged.
  const StagedFile& FindStaged(const std::string& hash) const;

  // Stops showing a copy whose sender has gone. What arrived is kept.
  void AbandonCopy();

 private:
  struct Staged {
    Release release;
    ShardNumbers shards;
    std::map<std::string, StagedFile> files;  // By hash.
  };

  std::string ReleaseDirectory(const std::string& id) const;
  // `sound` gathers the hashes of the files that have been checked.
  void OpenRelease(const std::string& id, std::set<std::string>& sound);
  void OpenShard(const std::string& id, const Release& release, uint32_t number, std::string_view removals);
  void ReopenShards(std::string_view removals);
  void LinkShard(const std::string& id, const Release& release, uint32_t number);
  void DropShards(const std::function<bool(const std::string& id, uint32_t number)>& is_unwanted);
  void SweepFiles(const std::set<std::string>& spared);

  std::string directory_;
  DirectoryLock lock_;
  FilePool pool_;
  ShardShelf shelf_;
  std::optional<Staged> staged_;

  mutable std::mutex mutex_;
  NodeState state_;
  NodeStatus status_;  // But for what Status looks up.
};

}  // namespace nuthatch::rpc
