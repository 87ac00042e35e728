#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/directory.h"
#include "segment/hadoop/map_file.h"

namespace nuthatch::deploy {

// Keeps the indexes of MapFiles, since reading one takes time in proportion to its table. Thread-safe.
class MapFileIndexCache {
 public:
  // The index of the MapFile at `directory`, whose index file was found to have `facts`. Null if that file
  // has been replaced since.
  std::shared_ptr<const MapFileIndex> Get(const std::string& directory, const FileFacts& facts);

 private:
  struct Entry {
    FileFacts facts;
    std::shared_ptr<const MapFileIndex> index;
  };

  std::shared_ptr<const MapFileIndex> Find(const std::string& directory, const FileFacts& facts);
  void Keep(const std::string& directory, Entry entry);

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace nuthatch::deploy
