#include "deploy/crawl/crawl_status.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/clock.h"
#include "base/directory.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "segment/layout.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch::deploy {
namespace {

constexpr std::string_view kNoCounts = R"("statuses":[],"hosts":[],"failures":[])";
constexpr int64_t kRestPerWork = 20;
constexpr size_t kRowsShown = 25;
constexpr size_t kMostNamesCounted = 100'000;

struct UrlCounts {
  int64_t all = 0;
  int64_t fetched = 0;
  int64_t failed = 0;
  std::string example;
};

using CountsByName = std::map<std::string, UrlCounts, std::less<>>;

void CountUrl(CountsByName& counts, std::string_view name, std::string_view url, bool is_fetched,
              bool has_failed) {
  auto found = counts.find(name);
  if (found == counts.end()) {
    found = counts
                .try_emplace(std::string(counts.size() < kMostNamesCounted ? name : "others"),
                             UrlCounts{.example = std::string(url)})
                .first;
  }
  ++found->second.all;
  found->second.fetched += is_fetched ? 1 : 0;
  found->second.failed += has_failed ? 1 : 0;
}

std::string LargestAsJson(const CountsByName& counts) {
  std::vector<std::pair<std::string, UrlCounts>> rows(counts.begin(), counts.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.second.all > b.second.all; });
  rows.resize(std::min(rows.size(), kRowsShown));
  return JsonArray(rows, [](const auto& row) {
    const auto& [all, fetched, failed, example] = row.second;
    return fmt::format(R"({{"name":{},"urls":{},"fetched":{},"failed":{},"example":{}}})",
                       JsonString(row.first), all, fetched, failed, JsonString(example));
  });
}

std::string ReasonOf(const CrawlDatum& datum) {
  const auto* code = datum.metadata.Find<std::string>(kProtocolCodeKey);
  if (code != nullptr && *code >= "400") return "HTTP " + *code;
  const auto* status = datum.metadata.Find<ProtocolStatus>(kProtocolStatusKey);
  if (status == nullptr) return "unknown";
  if (status->code == ProtocolStatus::Code::kRobotsDenied) return "forbidden by robots.txt";
  const std::string words = DescribeValue(*status);
  const bool has_message = !status->args.empty() && !status->args[0].contains("://");
  return has_message ? status->args[0].substr(0, 100) : words.substr(0, words.find('('));
}

// Few records have a mark, so the bytes are searched before they are decoded.
std::string_view StatusShown(const CrawlDatum& datum, PartReader& part) {
  const auto has = [&](std::string_view key) {
    return part.Value().contains(key) && part.Read<CrawlDatum>().metadata.Has(key);
  };
  if (has(kHeldKey)) return "held back as suspect";
  if (has(kSitemapKey)) return "sitemaps and feeds";
  if (datum.status == CrawlStatus::kDbUnfetched && has(kImportedKey)) return "only linked from imports";
  return StatusName(datum.status);
}

std::string ScanCrawlDb(const std::string& table) {
  CountsByName statuses;
  CountsByName hosts;
  CountsByName failures;
  for (const std::unique_ptr<PartReader>& file : OpenParts(table, CrawlDatum::kJavaClass)) {
    for (PartReader& part = *file; part.Next();) {
      const CrawlDatum datum = CrawlDatum::Peek(part.Value());
      const std::string_view url = part.Key();
      const bool has_failed = datum.status == CrawlStatus::kDbGone || datum.retries > 0;
      const bool is_fetched = !has_failed && datum.status != CrawlStatus::kDbUnfetched;
      const size_t host = std::min(url.find("//"), url.size() - std::min<size_t>(url.size(), 2)) + 2;
      CountUrl(statuses, StatusShown(datum, part), url, is_fetched, has_failed);
      CountUrl(hosts, url.substr(std::min(host, url.size()), url.find('/', host) - host), url, is_fetched,
               has_failed);
      if (has_failed) CountUrl(failures, ReasonOf(part.Read<CrawlDatum>()), url, false, true);
    }
  }
  return fmt::format(R"("statuses":{},"hosts":{},"failures":{})", LargestAsJson(statuses),
                     LargestAsJson(hosts), LargestAsJson(failures));
}

std::string CountsNote(std::string_view note) {
  return fmt::format(R"({},"note":{})", kNoCounts, JsonString(note));
}

// Compaction may remove the segment at any moment.
uint64_t StoredBytes(const std::string& segment) {
  try {
    return TableBytes(JoinPath(segment, kContent));
  } catch (const Error&) {
    return 0;
  }
}

std::string RoundAsJson(const std::string& segment) {
  const std::optional<FileFacts> journal = Examine(JoinPath(segment, ".fetch-journal"));
  // On Hadoop, each fetch task keeps its journal on its own machine.
  std::string_view state = journal ? "under way" : IsRemote(segment) ? "waiting or under way" : "waiting";
  if (IsFetched(segment)) state = Exists(JoinPath(segment, kCrawlGenerate)) ? "fetched" : "compacted";
  if (Exists(JoinPath(segment, kImportedMark))) state = "imported";
  return fmt::format(R"({{"name":{},"state":"{}","bytes":{}}})", JsonString(BaseName(segment)), state,
                     journal ? journal->size : StoredBytes(segment));
}

}  // namespace

CrawlStatusReader::CrawlStatusReader(std::string crawl, const Config& config)
    : crawl_(std::move(crawl)),
      most_scanned_bytes_(config.Int("serve.hdfs.crawldb.mb", 256, 0, INT32_MAX) * 1'000'000),
      counts_(CountsNote("The URLs have not been counted yet")) {}

std::string CrawlStatusReader::Json() {
  // A large crawldb takes seconds, and callers who all waited would leave no thread for health checks.
  if (const std::unique_lock scanning(scan_mutex_, std::try_to_lock); scanning) RefreshCounts();
  const std::lock_guard lock(mutex_);
  if (SteadyMicros() >= next_listing_at_) RefreshRounds();
  return fmt::format("{{{},{}}}", counts_, rounds_);
}

void CrawlStatusReader::RefreshCounts() {
  if (SteadyMicros() < next_scan_at_) return;
  const std::string table = JoinPath(JoinPath(crawl_, "crawldb"), kCurrent);
  const TableVersion version = VersionOfTable(table);
  if (version == TableVersion() || version == scanned_version_) return;
  const Stopwatch stopwatch;
  const uint64_t remote_bytes = IsRemote(table) ? TableBytes(table) : 0;
  std::string counts =
      remote_bytes <= most_scanned_bytes_
          ? ScanCrawlDb(table)
          : CountsNote(fmt::format(
                "URLs are not counted here, since the crawldb on HDFS has {}, over serve.hdfs.crawldb.mb. "
                "Run: nutch readdb {} -stats",
                HumanBytes(remote_bytes), ParentPath(table)));
  const std::lock_guard lock(mutex_);
  counts_ = std::move(counts);
  scanned_version_ = version;
  next_scan_at_ = SteadyMicros() + kRestPerWork * stopwatch.Micros();
}

void CrawlStatusReader::RefreshRounds() {
  const Stopwatch stopwatch;
  const std::string directory = JoinPath(crawl_, "segments");
  std::vector<std::string> segments =
      Exists(directory) ? ListSegments(directory) : std::vector<std::string>();
  const size_t rounds = segments.size();
  std::reverse(segments.begin(), segments.end());
  segments.resize(std::min<size_t>(rounds, 5));
  rounds_ = fmt::format(R"("round_count":{},"rounds":{})", rounds, JsonArray(segments, RoundAsJson));
  if (IsRemote(crawl_)) next_listing_at_ = SteadyMicros() + kRestPerWork * stopwatch.Micros();
}

}  // namespace nuthatch::deploy
