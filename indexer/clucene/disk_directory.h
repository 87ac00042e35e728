#pragma once

#include <string>

// clang-format off
#include "indexer/clucene/library.h"
#include <CLucene/store/FSDirectory.h>
// clang-format on

namespace nuthatch::indexer {

// A directory for CLucene to write in. Its own does not say why a write failed, and passes over a failure in
// a file's destructor.
class DiskDirectory final : public lucene::store::FSDirectory {
 public:
  explicit DiskDirectory(const std::string& path) { init(path.c_str()); }

  lucene::store::IndexOutput* createOutput(const char* name) override;

  // Throws the first Error that any of its files has met.
  void RequireWhole() const;

 private:
  std::string failure_;
};

}  // namespace nuthatch::indexer
