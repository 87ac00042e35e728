#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "indexer/document.h"
#include "indexer/seal/sealed_field.h"

namespace nuthatch::indexer {

// Inverts the text fields of one batch with CLucene, all in memory: the caller bounds the batch. One thread
// must make, use and destroy it.
class BatchInverter {
 public:
  BatchInverter();
  ~BatchInverter();

  // Returns the text marks of the document's content, which last until the next call.
  std::string_view Add(const Document& document);

  // Call once. The fields read from this object.
  std::vector<SealedField> Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nuthatch::indexer
