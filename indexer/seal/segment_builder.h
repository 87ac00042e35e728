#pragma once

#include <cstdint>
#include <string>

#include "indexer/clucene/batch_inverter.h"
#include "indexer/seal/document_writer.h"

namespace nuthatch::indexer {

// Turns one batch of documents into a sealed segment, alone in an existing directory. Not thread-safe.
class SegmentBuilder {
 public:
  explicit SegmentBuilder(const std::string& directory) : writer_(directory) {}

  // Returns the document's number in the segment.
  shard::DocId Add(const Document& document) {
    writer_.Add(document, inverter_.Add(document));
    return writer_.size() - 1;
  }

  // Call once, after at least one Add.
  void Seal() { writer_.Seal(inverter_.Finish()); }

 private:
  BatchInverter inverter_;
  DocumentWriter writer_;
};

}  // namespace nuthatch::indexer
