#pragma once

#include <optional>
#include <string>

#include "cli/export/changes/change_dates.h"
#include "cli/export/pages/page_row.h"
#include "cli/export/tables/table_format.h"

namespace nuthatch {

struct ExportOptions {
  TableFormat format;
  TextForm text;
  std::optional<int64_t> since;
};

// The named output that is the ledger's next table.
inline constexpr std::string_view kExportMarksOutput = "marks";

inline constexpr std::string_view kExportedPagesCounter = "pages";
inline constexpr std::string_view kExportedLinksCounter = "links";
inline constexpr std::string_view kExportedDeletionsCounter = "deletions";

// Its tasks write their parts of the tables in the job's output directory.
Job MakeExportJob(const PageSelection& pages, const ExportLedger& ledger, const ExportOptions& options,
                  size_t partitions, const Config& config);

}  // namespace nuthatch
