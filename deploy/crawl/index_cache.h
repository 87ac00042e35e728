#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <string>

#include "base/directory.h"
#include "segment/hadoop/map_file.h"

namespace nuthatch::deploy {

// Keeps the indexes of MapFiles, since reading one takes time in proportion to its table. Thread-safe.
class MapFileIndexCache {
 public:
  // The index of the MapFile at `directory`. Those on HDFS are not kept.
  std::shared_ptr<const MapFileIndex> Get(const std::string& directory);

 private:
  struct Entry {
    FileFacts facts;  // Of the index file, before it was read.
    std::shared_ptr<const MapFileIndex> index;
  };

  std::shared_ptr<const MapFileIndex> Find(const std::string& directory, const FileFacts& facts);
  void Keep(const std::string& directory, Entry entry);
  void Forget(const std::string& directory);

  std::mutex mutex_;
  uint64_t bytes_ = 0;
  std::minstd_rand chance_;
  std::map<std::string, Entry> entries_;
};

}  // namespace nuthatch::deploy
