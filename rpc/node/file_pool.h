#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "rpc/node/deployment.h"

namespace nuthatch::rpc {

// A node's files, named by their hashes: whole ones in `files`, and those that are arriving in `partial`.
// Shards' directories hold hard links to them, so generations share what has not changed. One thread may
// change it.
class FilePool {
 public:
  explicit FilePool(const std::string& directory);

  bool Has(const ReleaseFile& file) const;

  // How much of a file that it lacks has arrived.
  uint64_t Arrived(const ReleaseFile& file) const;

  // Throws unless `offset` is where the partial file ends.
  void Append(const ReleaseFile& file, uint64_t offset, std::string_view bytes);

  // Reads the file, whole or just arrived, and makes it durable. Removes it and returns false if it is
  // damaged.
  bool Confirm(const ReleaseFile& file);

  void Link(const ReleaseFile& file, const std::string& path) const;

  // The next piece of a whole file. Any thread may call it.
  std::string Read(const std::string& hash, uint64_t offset) const;

  // Removes the whole files that nothing links to, and the partial ones, unless their hashes are `spared`.
  void Sweep(const std::set<std::string>& spared);

  uint64_t UsedBytes() const;

  static constexpr size_t kPieceBytes = 1 << 20;

 private:
  std::string whole_;
  std::string partial_;
};

}  // namespace nuthatch::rpc
