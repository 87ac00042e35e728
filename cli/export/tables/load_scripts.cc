#include "cli/export/tables/load_scripts.h"

#include <fmt/core.h>

#include "base/file.h"
#include "base/strings.h"
#include "cli/export/tables/row_text.h"

namespace nuthatch {
namespace {

// A text for each of TableColumn's types, in which {0} stands for the column's name.
using ByColumnType = std::array<std::string_view, 3>;

std::string ForEachColumn(const ExportTable& table, const ByColumnType& patterns,
                          std::string_view separator = ",\n  ") {
  std::vector<std::string> pieces;
  for (const TableColumn& column : table.columns) {
    pieces.push_back(fmt::format(fmt::runtime(patterns[static_cast<size_t>(column.type)]), column.name));
  }
  return Join(pieces, separator);
}

// In quotes, with a backslash before each of `escaped`.
std::string BackslashedLiteral(std::string_view text, std::string_view escaped = "'\\") {
  std::string literal = "'";
  for (const char c : text) literal.append(escaped.contains(c) ? "\\" : "") += c;
  return literal + '\'';
}

// From the temporary tables new_pages and new_links.
std::string ReplaceRows(const ExportFacts& facts, const ByColumnType& values,
                        std::string_view delete_changed) {
  std::string script;
  for (const ExportTable& table : kExportTables) {
    script += fmt::format(fmt::runtime(facts.is_increment ? delete_changed : "DELETE FROM {0};\n"),
                          table.name, table.columns[0].name);
    script += fmt::format("INSERT INTO {0} ({1}) SELECT\n  {2}\nFROM new_{0}{3};\n", table.name,
                          ForEachColumn(table, {"{0}", "{0}", "{0}"}, ", "), ForEachColumn(table, values),
                          table.name == kExportPages.name ? " WHERE NOT deleted" : "");
  }
  return script;
}

}  // namespace

std::string PostgreSqlScript(const ExportFacts& facts) {
  std::string script =
      "-- In this directory, run: psql -d DATABASE -f postgresql.sql\n"
      "\\set ON_ERROR_STOP on\n"
      "SET client_encoding = 'UTF8';\n"
      "SET client_min_messages = warning;\n"
      "BEGIN;\n"
      "-- Hash indexes take URLs of any length.\n";
  for (const ExportTable& table : kExportTables) {
    const bool is_pages = table.name == kExportPages.name;
    const std::string columns = ForEachColumn(table, {"{0} text", "{0} timestamptz", "{0} boolean"});
    if (!facts.is_increment) {
      script += fmt::format("CREATE TABLE IF NOT EXISTS {} (\n  {}{});\n", table.name, columns,
                            is_pages ? ",\n  EXCLUDE USING hash (url WITH =)" : "");
      if (!is_pages) script += "CREATE INDEX IF NOT EXISTS links_from_url ON links USING hash (from_url);\n";
    }
    script += fmt::format(
        "CREATE TEMPORARY TABLE new_{0} (\n  {1}) ON COMMIT DROP;\n"
        "\\copy new_{0} FROM '{0}.csv' WITH (FORMAT csv, HEADER)\n"
        "ANALYZE new_{0};\n",
        table.name, columns);
  }
  const std::string unguarded =
      fmt::format("CASE WHEN {{0}} ~ $${}$$ THEN substr({{0}}, 2) ELSE {{0}} END", kCsvGuardPattern);
  return script +
         ReplaceRows(facts, {unguarded, "{0}", "{0}"},
                     "DELETE FROM {0} WHERE {1} IN (SELECT url FROM new_pages);\n") +
         "COMMIT;\n";
}

std::string MySqlScript(const ExportFacts& facts) {
  constexpr std::string_view kCharacters = "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
  std::string script =
      "-- In this directory, run: mysql --local-infile DATABASE < mysql.sql\n"
      "SET NAMES utf8mb4 COLLATE utf8mb4_bin;\n"
      "SET SESSION sql_mode = 'TRADITIONAL';\n";
  for (const ExportTable& table : kExportTables) {
    const std::string columns = ForEachColumn(table, {"{0} LONGTEXT", "{0} DATETIME(3)", "{0} BOOLEAN"});
    if (!facts.is_increment) {
      script += fmt::format("CREATE TABLE IF NOT EXISTS {} (\n  {},\n  KEY ({}(255))) {};\n", table.name,
                            columns, table.columns[0].name, kCharacters);
    }
    // LOAD DATA cannot tell an empty field from empty text.
    std::vector<std::string> values;
    for (const auto& [name, type] : table.columns) {
      const bool never_null = name == "title" || name == "text" || name == "anchor";
      const std::string field =
          fmt::format(fmt::runtime(type == TableColumn::Type::kTime ? "LEFT(@{}, 23)" : "@{}"), name);
      values.push_back(fmt::format("{} = {}", name, never_null ? field : "NULLIF(" + field + ", '')"));
    }
    script += fmt::format(
        "CREATE TEMPORARY TABLE new_{0} (\n  {1}) {2};\n"
        "LOAD DATA LOCAL INFILE '{0}.csv' INTO TABLE new_{0} CHARACTER SET utf8mb4\n"
        "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES\n"
        "({3}) SET\n  {4};\n",
        table.name, columns, kCharacters, ForEachColumn(table, {"@{0}", "@{0}", "@{0}"}, ", "),
        Join(values, ",\n  "));
  }
  const std::string unguarded =
      fmt::format("IF(LEFT({{0}}, 1) = '''' AND {{0}} REGEXP {}, SUBSTR({{0}}, 2), {{0}})",
                  BackslashedLiteral(kCsvGuardPattern));
  return script + "START TRANSACTION;\n" +
         ReplaceRows(facts, {unguarded, "{0}", "{0}"},
                     "DELETE {0} FROM new_pages STRAIGHT_JOIN {0} ON {0}.{1} = new_pages.url;\n") +
         "COMMIT;\n";
}

std::string HiveScript(const ExportFacts& facts) {
  std::string script = "-- If the export has been moved, change each LOCATION.\n";
  for (const ExportTable& table : kExportTables) {
    script += fmt::format(
        "CREATE EXTERNAL TABLE {0}{1} (\n  {2})\n"
        "PARTITIONED BY (`fetch_date` DATE)\n"
        "STORED AS PARQUET\n"
        "LOCATION {3};\n"
        "MSCK REPAIR TABLE {0}{1};\n",
        facts.is_increment ? "new_" : "", table.name,
        ForEachColumn(table, {"`{0}` STRING", "`{0}` TIMESTAMP", "`{0}` BOOLEAN"}),
        BackslashedLiteral(
            fmt::format("{}{}/{}", IsRemote(facts.location) ? "" : "file://", facts.location, table.name),
            "'\\;"));
  }
  return script;
}

}  // namespace nuthatch
