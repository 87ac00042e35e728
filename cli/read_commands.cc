#include <fmt/core.h>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/segment_arguments.h"
#include "crawler/read/crawldb_stats.h"
#include "crawler/read/db_reader.h"
#include "crawler/read/line_service.h"
#include "crawler/read/segment_dump.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

CrawlDbDumpOptions TakeDumpOptions(Arguments& arguments) {
  CrawlDbDumpOptions options{.regex = arguments.Value("regex"),
                             .min_retries = arguments.Int("retry").value_or(0),
                             .expression = arguments.Value("expr"),
                             .sample = arguments.Double("sample").value_or(1)};
  if (options.sample < 0 || options.sample > 1) {
    throw UsageError(fmt::format("-sample takes a fraction from 0 to 1, not {}", options.sample));
  }
  if (const auto format = arguments.Value("format")) {
    constexpr std::array<std::string_view, 4> kNames = {"normal", "csv", "json", "crawldb"};
    const auto* name = std::find(kNames.begin(), kNames.end(), ToLowerAscii(*format));
    if (name == kNames.end()) {
      throw UsageError(fmt::format("-format takes normal, csv, json or crawldb, not \"{}\"", *format));
    }
    options.format = static_cast<CrawlDbDumpOptions::Format>(name - kNames.begin());
  }
  if (const auto status = arguments.Value("status")) {
    options.status = StatusNamed(ToLowerAscii(*status));
    if (!options.status)
      throw UsageError(fmt::format("-status takes a name such as db_gone, not \"{}\"", *status));
  }
  return options;
}

// -url or -listen.
int AnswerLookUps(Arguments& arguments, std::string_view db_name, UrlDescriber (*open)(const std::string&)) {
  const std::optional<std::string> url = arguments.Value("url");
  const std::optional<int64_t> port = url ? std::nullopt : arguments.Int("listen", 0, UINT16_MAX);
  const bool keep_open = port && arguments.Flag("keepClientCnxOpen");
  const std::string db = arguments.Rest({db_name})[0];
  if (port) ServeLines(*port, keep_open, open(db));
  if (!url) throw UsageError("say what to read");
  fmt::print("{}", open(db)(*url));
  return 0;
}

int RunReadDb(Arguments& arguments, Config& config) {
  if (arguments.Flag("stats")) {
    const bool by_host = arguments.Flag("sort");
    fmt::print("{}", Printable(DescribeCrawlDb(arguments.Rest({"CRAWLDB"})[0], by_host, config)));
  } else if (const auto out = arguments.Value("dump")) {
    const CrawlDbDumpOptions options = TakeDumpOptions(arguments);
    DumpCrawlDb(arguments.Rest({"CRAWLDB"})[0], *out, options);
  } else if (const auto count = arguments.Int("topN", 1)) {
    const std::vector<std::string> words = arguments.Rest({"CRAWLDB", "OUT_DIR"}, 1);
    const std::optional<double> min_score = words.size() > 2 ? ParseDouble(words[2]) : 0;
    if (!min_score) throw UsageError(fmt::format("MIN_SCORE must be a number, not \"{}\"", words[2]));
    DumpTopUrls(words[0], words[1], *count, *min_score);
  } else {
    return AnswerLookUps(arguments, "CRAWLDB", OpenDatumDescriber);
  }
  return 0;
}

int RunReadLinkDb(Arguments& arguments, Config&) {
  const std::optional<std::string> out = arguments.Value("dump");
  if (!out) return AnswerLookUps(arguments, "LINKDB", OpenInlinkDescriber);
  const std::optional<std::string> regex = arguments.Value("regex");
  DumpLinkDb(arguments.Rest({"LINKDB"})[0], *out, regex);
  return 0;
}

int RunReadSeg(Arguments& arguments, Config&) {
  SegmentView view{.recode = arguments.Flag("recode")};
  for (const auto& [flag, table] : {std::pair("nocontent", kContent),
                                    {"nofetch", kCrawlFetch},
                                    {"nogenerate", kCrawlGenerate},
                                    {"noparse", kCrawlParse},
                                    {"noparsedata", kParseData},
                                    {"noparsetext", kParseText}}) {
    if (arguments.Flag(flag)) view.left_out.insert(table);
  }
  if (arguments.Flag("dump")) {
    const std::vector<std::string> paths = arguments.Rest({"SEGMENT", "OUT_DIR"});
    DumpSegment(paths[0], paths[1], view);
  } else if (arguments.Flag("get")) {
    const std::vector<std::string> words = arguments.Rest({"SEGMENT", "URL"});
    fmt::print("{}", DescribeSegmentUrl(words[0], words[1], view));
  } else if (arguments.Flag("list")) {
    fmt::print("{}", ListSegmentCounts(TakeTargetAndSegments(arguments, "").segments, view));
  } else {
    throw UsageError("-dump, -list or -get is missing");
  }
  return 0;
}

}  // namespace

Command ReadDbCommand() {
  return {"readdb", "show a crawldb's statistics or entries",
          "nutch readdb CRAWLDB (-stats [-sort] | -url URL | -topN N OUT_DIR [MIN_SCORE])\n"
          "       nutch readdb CRAWLDB -dump OUT_DIR [-format normal|csv|json|crawldb] [-regex REGEX] "
          "[-retry N]\n"
          "            [-status STATUS] [-expr EXPRESSION] [-sample FRACTION]\n"
          "       nutch readdb CRAWLDB -listen PORT [-keepClientCnxOpen]",
          RunReadDb};
}

Command ReadLinkDbCommand() {
  return {
      "readlinkdb", "show a linkdb's inlinks",
      "nutch readlinkdb LINKDB (-dump OUT_DIR [-regex REGEX] | -url URL | -listen PORT [-keepClientCnxOpen])",
      RunReadLinkDb};
}

Command ReadSegCommand() {
  return {
      "readseg", "show segments' counts or records",
      "nutch readseg (-dump SEGMENT OUT_DIR | -get SEGMENT URL | -list (SEGMENT... | -dir SEGMENTS_DIR))\n"
      "            [-nocontent] [-nofetch] [-nogenerate] [-noparse] [-noparsedata] [-noparsetext] [-recode]",
      RunReadSeg};
}

}  // namespace nuthatch
