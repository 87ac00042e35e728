#include "cli/export/tables/table_format.h"

#include "base/strings.h"

namespace nuthatch {

std::optional<TableFormat> TableFormat::Find(std::string_view name) {
  for (const TableFormat& format : {JsonLinesFormat(), CsvFormat(), HiveFormat()}) {
    if (EqualsIgnoreCase(name, format.name)) return format;
  }
  return std::nullopt;
}

}  // namespace nuthatch
