#include "crawler/db/seeds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/directory.h"
#include "base/error.h"
#include "base/lines.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/url/url.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {
namespace {

constexpr int64_t kMaxSeedCells = 1000;

// Spreadsheets put quotes around a cell.
std::string_view Unquoted(std::string_view cell) {
  cell = Trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? Trim(cell.substr(1, cell.size() - 2)) : cell;
}

// A row that a spreadsheet saved with commas or semicolons would otherwise pass for one URL.
bool HasOtherCells(std::string_view url) {
  if (!url.contains(',') && !url.contains(';')) return false;
  for (const std::string separator : {",", ";"}) {
    if (url.contains(separator + "nutch.") || url.ends_with(separator + separator) ||
        url.ends_with("/" + separator) || url.contains(separator + '"')) {
      return true;
    }
  }
  return false;
}

std::optional<std::string> ReadSeedPair(std::string_view pair, Seed& seed) {
  const size_t equals = pair.find('=');
  if (equals == std::string_view::npos || equals == 0 || HasHttpScheme(pair)) {
    return fmt::format("\"{}\" follows a tab, but is not name=value", pair);
  }
  const std::string_view name = Trim(pair.substr(0, equals));
  const std::string_view value = Trim(pair.substr(equals + 1));
  const bool is_score = EqualsIgnoreCase(name, "nutch.score");
  const bool is_fixed = EqualsIgnoreCase(name, "nutch.fetchInterval.fixed");
  if (!is_score && !is_fixed && !EqualsIgnoreCase(name, "nutch.fetchInterval")) {
    if (name == "_maxdepth_") {
      static std::once_flag warned;
      std::call_once(warned, Warn,
                     "a seed's _maxdepth_ has no effect; scoring.depth.max limits the whole crawl");
    }
    seed.metadata.Set(name, std::string(value));
    return std::nullopt;
  }
  const std::optional<double> number = ParseDouble(value);
  if (!number || std::abs(*number) > 2e9 || (!is_score && *number < 0)) {
    return fmt::format("{} is \"{}\", which is not a number{}", name, value, is_score ? "" : " of seconds");
  }
  if (is_score) seed.score = static_cast<float>(*number);
  if (is_fixed) seed.metadata.Set(kFixedIntervalKey, static_cast<float>(*number));
  if (is_fixed || (!is_score && !seed.metadata.Has(kFixedIntervalKey))) {
    seed.interval = static_cast<int32_t>(*number);
  }
  return std::nullopt;
}

void CollectSeedFiles(const std::string& path, std::string_view what, std::vector<std::string>& files) {
  if (const std::optional<FileFacts> facts = Examine(path); facts && facts->is_regular) {
    if (path.ends_with(".gz")) throw Error(fmt::format("{} is compressed; unpack it first", path));
    return files.push_back(path);
  }
  if (!IsDirectory(path)) {
    throw Error(fmt::format("no {} at {}: {}", what, path,
                            Exists(path) ? "not a plain file or a directory" : "no such file or directory"));
  }
  for (const std::string& name : ListDirectory(path)) {
    if (!name.starts_with('.') && !name.starts_with('_')) CollectSeedFiles(JoinPath(path, name), what, files);
  }
}

}  // namespace

std::optional<std::string> ParseSeedLine(std::string_view line, Seed& seed) {
  line = Trim(line);
  const size_t tab = line.find('\t');
  std::string_view url = Unquoted(line.substr(0, tab));
  if (url.find_first_not_of(",;\" ") == std::string_view::npos && tab == std::string_view::npos) return {};
  if (url.starts_with('#')) return {};
  if (!IsUtf8Text(line.substr(0, line.find(" #"))))
    return "the line is not UTF-8 text; save the file as UTF-8";
  if (const size_t space = url.find(' '); space != std::string_view::npos) {
    if (!Trim(url.substr(space)).starts_with('#')) {
      return fmt::format("\"{}\" holds a space; write it as %20, or put a tab before name=value", url);
    }
    url = url.substr(0, space);
  }
  if (!HasHttpScheme(url)) return fmt::format("\"{}\" does not begin with http:// or https://", url);
  if (HasOtherCells(url)) return fmt::format("\"{}\" looks like several cells; put tabs between them", url);
  seed.url = url;
  if (tab == std::string_view::npos) return {};
  if (std::count(line.begin(), line.end(), '\t') > kMaxSeedCells)
    return fmt::format("over {} cells follow the URL", WithCommas(kMaxSeedCells));
  for (const std::string_view cell : Split(line.substr(tab), '\t')) {
    const std::string_view pair = Unquoted(cell);
    if (pair.starts_with('#')) break;
    if (pair.empty()) continue;
    if (auto fault = ReadSeedPair(pair, seed)) return fault;
  }
  return {};
}

std::vector<std::string> ListSeedFiles(const std::string& path, std::string_view what) {
  std::vector<std::string> files;
  CollectSeedFiles(path, what, files);
  if (files.empty()) throw Error(fmt::format("no {} at {}: the directory has no files", what, path));
  return files;
}

}  // namespace nuthatch
