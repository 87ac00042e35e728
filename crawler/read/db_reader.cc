#include "crawler/read/db_reader.h"

#include <fmt/core.h>

#include <random>

#include "base/directory.h"
#include "base/new_directory.h"
#include "base/sort/sorter.h"
#include "base/strings.h"
#include "crawler/db/expression.h"
#include "crawler/db/sort_keys.h"
#include "crawler/read/datum_formats.h"
#include "crawler/read/sorted_scan.h"
#include "crawler/url/pattern.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

using DumpFormat = CrawlDbDumpOptions::Format;

std::function<bool(std::string_view)> WholeUrlTest(const std::optional<std::string>& regex) {
  if (!regex) return [](std::string_view) { return true; };
  const std::string place = fmt::format("-regex \"{}\"", *regex);
  const Pattern as_typed(*regex, place);  // So that a mistake is reported at its own position.
  return [place, whole = Pattern(fmt::format("^(?:{})\\z", *regex), place)](std::string_view url) {
    const Pattern::Result result = whole.Search(url);
    if (result == Pattern::Result::kTooCostly)
      throw Error(fmt::format("{} takes too long on {}", place, url));
    return result == Pattern::Result::kMatch;
  };
}

void ForEachChosenDatum(const std::string& table, const CrawlDbDumpOptions& options,
                        const std::function<void(std::string_view, const CrawlDatum&)>& visit) {
  const auto matches = WholeUrlTest(options.regex);
  const DatumTest holds = options.expression ? CompileExpression(*options.expression) : nullptr;
  std::mt19937_64 random(std::random_device{}());
  std::bernoulli_distribution sampled(options.sample);
  ScanInOrder(table, CrawlDatum::kJavaClass, [&](std::string_view url, std::string_view bytes) {
    const CrawlDatum head = CrawlDatum::Peek(bytes);
    if (head.retries < options.min_retries || head.status != options.status.value_or(head.status)) return;
    if (!sampled(random) || !matches(url)) return;
    const auto datum = Decode<CrawlDatum>(bytes);
    if (!holds || holds(url, datum)) visit(url, datum);
  });
}

void WriteTextDump(const std::string& out, const std::function<void(OutputFile&)>& write) {
  WriteNewDirectory(out, [&](const std::string& staged) {
    OutputFile file(JoinPath(staged, PartName(0)));
    write(file);
    file.Close();
  });
}

// Looks for the URL as typed and then in its normal form.
template <typename Record>
std::vector<Record> FindTyped(TableLookup& lookup, std::string_view typed) {
  lookup.Refresh();
  std::vector<Record> records = lookup.Find<Record>(typed);
  std::string url(typed);
  return records.empty() && NormalizeUrl(url) ? lookup.Find<Record>(url) : records;
}

}  // namespace

void DumpCrawlDb(const std::string& crawldb, const std::string& out, const CrawlDbDumpOptions& options) {
  const std::string table = CurrentTable(crawldb, "crawldb");
  if (options.format == DumpFormat::kCrawlDb) {
    return WriteNewDirectory(out, [&](const std::string& staged) {
      MapFileWriter part(JoinPath(staged, PartName(0)), CrawlDatum::kJavaClass, Compression::kNone);
      ForEachChosenDatum(table, options, [&](std::string_view url, const CrawlDatum& datum) {
        part.Append(url, Encode(datum));
      });
      part.Close();
    });
  }
  WriteTextDump(out, [&](OutputFile& file) {
    if (options.format == DumpFormat::kCsv) file.Write(kDatumCsvHeader);
    ForEachChosenDatum(table, options, [&](std::string_view url, const CrawlDatum& datum) {
      file.Write(options.format == DumpFormat::kCsv    ? DatumCsvLine(url, datum)
                 : options.format == DumpFormat::kJson ? DatumJsonLine(url, datum)
                                                       : fmt::format("{}\t{}\n", url, Describe(datum)));
    });
  });
}

void DumpTopUrls(const std::string& crawldb, const std::string& out, int64_t count, double min_score) {
  const std::string table = CurrentTable(crawldb, "crawldb");
  WriteTextDump(out, [&](OutputFile& file) {
    const ScratchDirectory scratch(LocalScratch(JoinPath(ParentPath(file.Path()), ".sort")));
    Sorter sorter({.spill_path = JoinPath(scratch.Path(), "spill")});
    RankCutoff cutoff(count);
    ScanInOrder(table, CrawlDatum::kJavaClass, [&](std::string_view url, std::string_view bytes) {
      const float score = CrawlDatum::Peek(bytes).score;
      if (score < static_cast<float>(min_score) || !cutoff.Admits(ScoreRank(score))) return;
      cutoff.Add(ScoreRank(score));
      std::string key;
      AppendBigEndian(key, ScoreRank(score));
      sorter.Add(0, key, url);
    });
    sorter.Finish();
    const std::unique_ptr<RecordStream> best = Sorter::Open({&sorter}, 0);
    for (int64_t written = 0; written < count && best->Next(); ++written) {
      const float score = ScoreOfRank(LoadBigEndian<uint32_t>(best->Key().data()));
      file.Write(fmt::format("{}\t{}\n", JavaFloat(score), best->Value()));
    }
  });
}

void DumpLinkDb(const std::string& linkdb, const std::string& out, const std::optional<std::string>& regex) {
  const std::string table = CurrentTable(linkdb, "linkdb");
  const auto matches = WholeUrlTest(regex);
  WriteTextDump(out, [&](OutputFile& file) {
    ScanInOrder(table, Inlinks::kJavaClass, [&](std::string_view url, std::string_view bytes) {
      if (matches(url)) file.Write(fmt::format("{}\t{}\n", url, Describe(Decode<Inlinks>(bytes))));
    });
  });
}

UrlDescriber OpenDatumDescriber(const std::string& crawldb) {
  auto lookup = std::make_shared<TableLookup>(CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass);
  return [lookup](std::string_view url) {
    const std::vector<CrawlDatum> found = FindTyped<CrawlDatum>(*lookup, url);
    return Printable(fmt::format("URL: {}\n{}\n", url, found.empty() ? "not found" : Describe(found[0])));
  };
}

UrlDescriber OpenInlinkDescriber(const std::string& linkdb) {
  auto lookup = std::make_shared<TableLookup>(CurrentTable(linkdb, "linkdb"), Inlinks::kJavaClass);
  return [lookup](std::string_view url) {
    const std::vector<Inlinks> found = FindTyped<Inlinks>(*lookup, url);
    if (found.empty()) return std::string(" - no link information.\n");
    std::string text;
    for (const Link& link : found[0].links) text += DescribeInlink(link) + "\n";
    return Printable(text);
  };
}

}  // namespace nuthatch
