#include "crawler/read/crawldb_stats.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "base/clock.h"
#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/sort_keys.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr int64_t kMillisPerMinute = 60'000;
constexpr size_t kRankDigits = 1 << 16;

using CrawlDbParts = std::vector<std::unique_ptr<PartReader>>;

// Leaves the parts where they were, so that a second scan reads the same version of the table.
template <typename Visit>
void ScanDatums(const CrawlDbParts& parts, Visit visit) {
  constexpr uint64_t kBatch = 4096;
  Progress progress("reading", "URLs");
  uint64_t count = 0;
  for (const std::unique_ptr<PartReader>& part : parts) {
    const uint64_t start = part->Position();
    try {
      while (part->Next()) {
        visit(part->Key(), CrawlDatum::Peek(part->Value()));
        if (++count % kBatch == 0) progress.Add(kBatch);
      }
    } catch (const DecodeError& error) {
      part->Reject(error.what());
    }
    part->Seek(start);
  }
}

struct Spread {
  int64_t min = INT64_MAX;
  int64_t max = INT64_MIN;
  int64_t sum = 0;

  void Add(int64_t value) {
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
  }
};

struct CrawlDbSums {
  int64_t total = 0;
  Spread intervals;
  Spread minutes;
  std::array<int64_t, 256> retries{};
  std::array<int64_t, 256> statuses{};
  std::map<CrawlStatus, std::map<std::string, int64_t>> hosts;
  int64_t scored = 0;  // Those whose score is a number.
  double score_sum = 0;
  std::vector<int64_t> high_digits = std::vector<int64_t>(kRankDigits);  // Of the scores' ranks.

  void Add(const CrawlDatum& datum) {
    ++total;
    intervals.Add(datum.fetch_interval);
    minutes.Add(datum.fetch_time / kMillisPerMinute);
    ++retries[datum.retries];
    ++statuses[static_cast<size_t>(datum.status)];
    if (std::isnan(datum.score)) return;
    ++scored;
    score_sum += datum.score;
    ++high_digits[ScoreRank(datum.score) / kRankDigits];
  }
};

// The digit that holds the item at `position`, which becomes a position within that digit.
size_t DigitAt(const std::vector<int64_t>& counts, int64_t& position) {
  size_t digit = 0;
  while (digit + 1 < counts.size() && position >= counts[digit]) position -= counts[digit++];
  return digit;
}

// Exact quantiles in bounded memory: a second scan counts the low digits under the high ones that matter.
std::map<double, float> ScoreQuantiles(const CrawlDbParts& parts, const CrawlDbSums& sums,
                                       const std::set<double>& fractions) {
  const auto position_of = [&](double fraction) {
    const auto from_lowest = static_cast<int64_t>(fraction * static_cast<double>(sums.scored));
    return std::max<int64_t>(sums.scored - 1 - from_lowest, 0);
  };
  std::vector<std::vector<int64_t>> low_digits(kRankDigits);
  for (const double fraction : fractions) {
    int64_t position = position_of(fraction);
    low_digits[DigitAt(sums.high_digits, position)].resize(kRankDigits);
  }
  ScanDatums(parts, [&](std::string_view, const CrawlDatum& datum) {
    const uint32_t rank = ScoreRank(datum.score);
    if (auto& counts = low_digits[rank / kRankDigits]; !counts.empty()) ++counts[rank % kRankDigits];
  });
  std::map<double, float> quantiles;
  for (const double fraction : fractions) {
    int64_t position = position_of(fraction);
    const size_t high = DigitAt(sums.high_digits, position);
    quantiles[fraction] = ScoreOfRank(high * kRankDigits + DigitAt(low_digits[high], position));
  }
  return quantiles;
}

std::set<double> WantedQuantiles(const Config& config) {
  constexpr std::string_view kName = "db.stats.score.quantiles";
  const std::string list = config.String(kName, ".01,.05,.1,.2,.25,.3,.4,.5,.6,.7,.75,.8,.9,.95,.99");
  std::set<double> fractions;
  for (const std::string_view word : Split(list, ',')) {
    const std::optional<double> fraction = ParseDouble(word);
    if (!fraction || *fraction < 0 || *fraction > 1) config.Reject(kName, "numbers from 0 to 1, with commas");
    fractions.insert(*fraction);
  }
  return fractions;
}

std::string DescribeScores(const CrawlDbParts& parts, const CrawlDbSums& sums,
                           const std::set<double>& wanted) {
  std::set<double> fractions = wanted;
  fractions.insert({0, 1});
  const std::map<double, float> quantiles = ScoreQuantiles(parts, sums, fractions);
  std::string text;
  for (const double fraction : wanted) {
    text += fmt::format("score quantile {}:\t{}\n", JavaDouble(fraction), JavaDouble(quantiles.at(fraction)));
  }
  const double mean = sums.score_sum / static_cast<double>(sums.scored);
  return text + fmt::format("min score:\t{}\navg score:\t{}\nmax score:\t{}\n", JavaDouble(quantiles.at(0)),
                            JavaDouble(mean), JavaDouble(quantiles.at(1)));
}

std::string DescribeTimes(const CrawlDbSums& sums) {
  const auto span = [](int64_t seconds) {
    return fmt::format("{}{:02}:{:02}:{:02}",
                       seconds < kSecondsPerDay ? "" : fmt::format("{} days, ", seconds / kSecondsPerDay),
                       seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
  };
  const auto date = [](int64_t minutes) {
    return FormatLocalTime(minutes * kMillisPerMinute, "%Y-%m-%dT%H:%M:%S.000%z");
  };
  return fmt::format(
      "shortest fetch interval:\t{}\navg fetch interval:\t{}\nlongest fetch interval:\t{}\n"
      "earliest fetch time:\t{}\navg of fetch times:\t{}\nlatest fetch time:\t{}\n",
      span(sums.intervals.min), span(sums.intervals.sum / sums.total), span(sums.intervals.max),
      date(sums.minutes.min), date(sums.minutes.sum / sums.total), date(sums.minutes.max));
}

}  // namespace

std::string DescribeCrawlDb(const std::string& crawldb, bool by_host, const Config& config) {
  const std::set<double> wanted = WantedQuantiles(config);
  const CrawlDbParts parts = OpenParts(CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass);
  CrawlDbSums sums;
  ScanDatums(parts, [&](std::string_view url, const CrawlDatum& datum) {
    sums.Add(datum);
    if (by_host) ++sums.hosts[datum.status][std::string(HostOf(url))];
  });

  std::string text = fmt::format("Statistics for CrawlDb: {}\nTOTAL urls:\t{}\n", crawldb, sums.total);
  if (sums.total > 0) text += DescribeTimes(sums);
  for (size_t count = 0; count < sums.retries.size(); ++count) {
    if (sums.retries[count] > 0) text += fmt::format("retry {}:\t{}\n", count, sums.retries[count]);
  }
  if (sums.scored > 0) text += DescribeScores(parts, sums, wanted);
  for (size_t code = 0; code < sums.statuses.size(); ++code) {
    if (sums.statuses[code] == 0) continue;
    const auto status = static_cast<CrawlStatus>(code);
    text += fmt::format("status {} ({}):\t{}\n", code, StatusName(status), sums.statuses[code]);
    for (const auto& [host, count] : sums.hosts[status]) text += fmt::format("   {} :\t{}\n", host, count);
  }
  return text;
}

}  // namespace nuthatch
