#include "deploy/front/query_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/clock.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "searcher/query_error.h"

namespace nuthatch::deploy {
namespace {

constexpr size_t kMostQueriesKept = 4000;
constexpr size_t kQueryBytesKept = 200;
constexpr int64_t kSecondsShown = 120;

double BucketSeconds(size_t bucket) { return 50e-6 * std::exp2(static_cast<double>(bucket) / 4); }

// When it is full the rarer half goes, so common queries keep their counts.
void CountQuery(std::unordered_map<std::string, int64_t>& counts, const std::string& query) {
  ++counts[query];
  if (counts.size() < kMostQueriesKept) return;
  std::vector<std::pair<std::string, int64_t>> all(counts.begin(), counts.end());
  const auto middle = all.begin() + kMostQueriesKept / 2;
  std::nth_element(all.begin(), middle, all.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  counts = {all.begin(), middle};
}

std::string CommonestAsJson(const std::unordered_map<std::string, int64_t>& counts) {
  std::vector<std::pair<std::string, int64_t>> rows(std::min<size_t>(counts.size(), 10));
  std::partial_sort_copy(counts.begin(), counts.end(), rows.begin(), rows.end(),
                         [](const auto& a, const auto& b) {
                           return a.second != b.second ? a.second > b.second : a.first < b.first;
                         });
  return JsonArray(rows, [](const auto& row) {
    return fmt::format(R"({{"query":{},"count":{}}})", JsonString(row.first), row.second);
  });
}

}  // namespace

Results QueryLog::Search(const Request& request) {
  const Stopwatch stopwatch;
  try {
    Results results = inner_.Search(request);
    Count(results.partial() ? "partial" : "ok", stopwatch.Micros());
    const std::string query(Trim(request.query).substr(0, kQueryBytesKept));
    if (query.empty() || request.offset > 0) return results;
    const std::lock_guard lock(mutex_);
    CountQuery(queries_, query);
    if (results.total == 0 && !results.partial()) CountQuery(fruitless_, query);
    return results;
  } catch (const searcher::QueryError&) {
    Count("refused", stopwatch.Micros());
    throw;
  } catch (const std::exception& error) {
    const auto* known = dynamic_cast<const SearchError*>(&error);
    Count(known != nullptr && known->kind() == SearchError::Kind::kOverloaded ? "overloaded" : "failed",
          stopwatch.Micros());
    throw;
  }
}

void QueryLog::CountShed() {
  const std::lock_guard lock(mutex_);
  ++outcomes_["overloaded"];
}

void QueryLog::Count(std::string_view outcome, int64_t micros) {
  const double place = std::ceil(4 * std::log2(static_cast<double>(std::max<int64_t>(micros, 50)) / 50));
  const size_t bucket = std::min(static_cast<size_t>(place), all_times_.size() - 1);
  const int64_t now = SteadyMicros() / 1'000'000;
  const std::lock_guard lock(mutex_);
  ++outcomes_[outcome];
  ++all_times_[bucket];
  total_micros_ += micros;
  Second& second = seconds_[now % seconds_.size()];
  if (second.number != now) second = {now};
  ++second.times[bucket];
}

std::string QueryLog::Metrics() const {
  const std::lock_guard lock(mutex_);
  std::string text =
      inner_.Metrics() +
      "# HELP nuthatch_queries_total Searches, by outcome.\n# TYPE nuthatch_queries_total counter\n";
  for (const auto& [outcome, count] : outcomes_)
    text += fmt::format("nuthatch_queries_total{{outcome=\"{}\"}} {}\n", outcome, count);
  text +=
      "# HELP nuthatch_query_seconds The time of a search, less its wait in the queue.\n# TYPE "
      "nuthatch_query_seconds histogram\n";
  uint64_t count = 0;
  for (size_t bucket = 0; bucket < all_times_.size(); ++bucket) {
    count += all_times_[bucket];
    if (bucket % 4 == 0)
      text += fmt::format("nuthatch_query_seconds_bucket{{le=\"{:g}\"}} {}\n", BucketSeconds(bucket), count);
  }
  return text + fmt::format(
                    "nuthatch_query_seconds_bucket{{le=\"+Inf\"}} {0}\nnuthatch_query_seconds_sum "
                    "{1}\nnuthatch_query_seconds_count {0}\n",
                    count, static_cast<double>(total_micros_) / 1e6);
}

std::string QueryLog::Json() const {
  std::vector<int64_t> numbers(kSecondsShown);
  std::iota(numbers.begin(), numbers.end(), SteadyMicros() / 1'000'000 - kSecondsShown);
  const std::lock_guard lock(mutex_);
  const std::string series = JsonArray(numbers, [&](int64_t number) {
    const Second& second = seconds_[static_cast<uint64_t>(number) % seconds_.size()];
    Histogram so_far{};
    if (second.number == number) std::partial_sum(second.times.begin(), second.times.end(), so_far.begin());
    const auto millis = [&](double share) {
      const auto* bucket = std::lower_bound(so_far.begin(), so_far.end(), share * so_far.back());
      return so_far.back() == 0 ? 0 : 1000 * BucketSeconds(bucket - so_far.begin());
    };
    return fmt::format(R"({{"queries":{},"p50_ms":{:.3g},"p99_ms":{:.3g}}})", so_far.back(), millis(0.5),
                       millis(0.99));
  });
  const std::string outcomes = JsonArray(outcomes_, [](const auto& each) {
    return fmt::format(R"({{"name":"{}","count":{}}})", each.first, each.second);
  });
  return fmt::format(R"({{"seconds":{},"outcomes":{},"top":{},"zero_results":{}}})", series, outcomes,
                     CommonestAsJson(queries_), CommonestAsJson(fruitless_));
}

}  // namespace nuthatch::deploy
