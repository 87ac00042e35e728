#pragma once

#include <string>

#include "indexer/field_list.h"
#include "indexer/pages/page_entry.h"
#include "indexer/writers/writer.h"
#include "shard/segment_reader.h"

namespace nuthatch::indexer {

// The entry's document, which is in `segment`, in Nutch's fields and after the writer's mappings.
FieldList EngineDocument(const shard::SegmentReader& segment, const shard::Schema& schema,
                         std::string_view id, const PageEntry& entry, const Writer& writer);

// A hash of the writer's settings that shape its documents.
int64_t ShapeOfDocuments(const Writer& writer);

}  // namespace nuthatch::indexer
