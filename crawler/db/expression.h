#pragma once

#include <functional>
#include <string_view>

#include "segment/records/crawl_datum.h"

namespace nuthatch {

// Thread-safe.
using DatumTest = std::function<bool(std::string_view url, const CrawlDatum& datum)>;

// Compiles the part of JEXL that `-expr` takes: see docs/commands.md. Throws a UsageError that names the
// place.
DatumTest CompileExpression(std::string_view text);

}  // namespace nuthatch
