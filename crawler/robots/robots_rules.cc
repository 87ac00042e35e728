#include "crawler/robots/robots_rules.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/strings.h"
#include "crawler/robots/robots_lines.h"
#include "crawler/url/characters.h"
#include "crawler/url/url.h"
#include "crawler/url/wildcard.h"

namespace nuthatch {
namespace {

// Each wildcard rule may search the whole path, and the fetcher's one loop waits for the answer.
constexpr size_t kMaxSearchedBytes = 10'000'000;
constexpr int kTooCostlyLine = -1;

// Rules and paths are compared in one spelling. In it `*` and `$` are escaped wherever they stand for
// themselves (RFC 9309, 2.2.3), and so is `'`, which URLs escape in the query only.
std::string ComparableForm(std::string_view text, const ByteSet& also_escaped) {
  std::string normal;
  AppendNormalEscapes(text, normal);
  std::string comparable;
  AppendEscaping(normal, also_escaped, comparable);
  return comparable;
}

std::string ComparablePattern(std::string_view pattern) {
  constexpr ByteSet kLiteralInPattern("$'");
  const bool anchored = pattern.ends_with('$');
  if (anchored) pattern.remove_suffix(1);
  return ComparableForm(pattern, kLiteralInPattern) + (anchored ? "$" : "");
}

// "Nuthatch/1.0" names the agent "nuthatch".
bool NamesAgent(std::string_view value, const std::vector<std::string>& agents) {
  constexpr ByteSet kTokenBytes = kLetterBytes.With("0123456789_-");
  const std::string_view token = value.substr(0, kTokenBytes.Span(value));
  return std::any_of(agents.begin(), agents.end(), [&](const std::string& agent) {
    return !agent.empty() && (EqualsIgnoreCase(token, agent) || EqualsIgnoreCase(value, agent));
  });
}

bool NamesEveryAgent(std::string_view value) { return value.substr(0, value.find_first_of(" \t")) == "*"; }

std::optional<std::chrono::milliseconds> ParseCrawlDelay(std::string_view value) {
  constexpr double kMaxSeconds = 1e9;
  double seconds = -1;
  std::from_chars(value.data(), value.data() + value.size(), seconds);
  if (!(seconds >= 0)) return std::nullopt;
  return std::chrono::milliseconds(std::llround(std::min(seconds, kMaxSeconds) * 1000));
}

// The lines that apply to an agent, or to every agent.
struct RobotsGroup {
  bool exists = false;
  bool takes_rules = false;
  bool takes_delay = false;
  std::vector<RobotsLine> lines;

  void Open() { exists = takes_rules = takes_delay = true; }
};

std::vector<RobotsLine> LinesThatApply(const std::vector<RobotsLine>& lines,
                                       const std::vector<std::string>& agents) {
  RobotsGroup named;
  RobotsGroup general;
  bool after_rule = false;
  bool after_delay = false;
  for (const RobotsLine& line : lines) {
    if (line.key == RobotsLine::Key::kSitemap) continue;
    if (line.key == RobotsLine::Key::kUserAgent) {
      // Only a rule ends a group (RFC 9309, 2.2.4), but a delay is meant for the agents just above it.
      if (after_rule) named.takes_rules = general.takes_rules = false;
      if (after_rule || after_delay) named.takes_delay = general.takes_delay = false;
      after_rule = after_delay = false;
      if (NamesAgent(line.value, agents)) named.Open();
      if (NamesEveryAgent(line.value)) general.Open();
      continue;
    }
    const bool is_delay = line.key == RobotsLine::Key::kCrawlDelay;
    (is_delay ? after_delay : after_rule) = true;
    for (RobotsGroup* group : {&named, &general}) {
      if (is_delay ? group->takes_delay : group->takes_rules) group->lines.push_back(line);
    }
  }
  return std::move(named.exists ? named.lines : general.lines);
}

}  // namespace

RobotsRules::RobotsRules(std::string_view text, const std::vector<std::string>& agents) {
  if (text.size() > kMaxRobotsBytes) text = text.substr(0, text.find_last_of("\r\n", kMaxRobotsBytes) + 1);
  const std::vector<RobotsLine> lines = ReadRobotsLines(text);

  for (const RobotsLine& line : LinesThatApply(lines, agents)) {
    if (line.key == RobotsLine::Key::kCrawlDelay) {
      crawl_delay_ = std::max(crawl_delay_, ParseCrawlDelay(line.value));
    } else if (!line.value.empty()) {
      const bool allow = line.key == RobotsLine::Key::kAllow;
      rules_.push_back({ComparablePattern(line.value), allow, line.number});
      // Beyond the RFC, as Google and Nutch have it: to allow an index page is to allow its shorter URL.
      if (allow && (line.value.ends_with("/index.html") || line.value.ends_with("/index.htm"))) {
        rules_.push_back({ComparablePattern(line.value.substr(0, line.value.rfind('/') + 1)) + "$", true});
      }
    }
  }
  for (Rule& rule : rules_) rule.head_size = std::min(rule.pattern.find_first_of("*$"), rule.pattern.size());
  std::stable_sort(rules_.begin(), rules_.end(), [](const Rule& a, const Rule& b) {
    return std::pair(a.Head(), b.Precedence()) < std::pair(b.Head(), a.Precedence());
  });

  for (const RobotsLine& line : lines) {
    if (line.key == RobotsLine::Key::kSitemap && !line.value.empty()) sitemaps_.emplace_back(line.value);
  }
  std::sort(sitemaps_.begin(), sitemaps_.end());
  sitemaps_.erase(std::unique(sitemaps_.begin(), sitemaps_.end()), sitemaps_.end());
}

RobotsRules RobotsRules::DisallowAll() {
  RobotsRules rules;
  rules.rules_.push_back({"/", false});
  return rules;
}

std::string RobotsRules::Objection(std::string_view path_and_query) const {
  const Rule* rule = Forbidding(path_and_query);
  if (rule == nullptr) return {};
  if (rule->line == kTooCostlyLine) return "it has too many wildcard rules to try on so long a URL";
  if (rule->line == 0) return "access to it is denied (http.robots.403.allow)";
  return "line " + std::to_string(rule->line) + ", Disallow: " + rule->pattern;
}

bool RobotsRules::Rule::Matches(std::string_view path) const {
  if (!pattern.ends_with('$')) return MatchesWildcards(pattern, path, WildcardExtent::kStartOfText);
  return MatchesWildcards({pattern.data(), pattern.size() - 1}, path, WildcardExtent::kWholeText);
}

const RobotsRules::Rule* RobotsRules::Forbidding(std::string_view path_and_query) const {
  static const Rule too_costly{.line = kTooCostlyLine};
  constexpr ByteSet kLiteralInPath("*$'");
  if (rules_.empty() || path_and_query == "/robots.txt") return nullptr;
  const std::string path = ComparableForm(path_and_query, kLiteralInPath);
  const Rule* best = nullptr;
  size_t searched = 0;
  // Each turn tries the rules of one head, or learns that only shorter heads can begin the path.
  auto end = rules_.end();
  for (std::string_view start = path;;) {
    end = std::partition_point(rules_.begin(), end, [&](const Rule& rule) { return rule.Head() <= start; });
    if (end == rules_.begin()) return best == nullptr || best->allow ? nullptr : best;
    const std::string_view head = end[-1].Head();
    start = {start.begin(), std::mismatch(start.begin(), start.end(), head.begin(), head.end()).first};
    if (start.size() < head.size()) continue;
    const auto first =
        std::partition_point(rules_.begin(), end, [&](const Rule& rule) { return rule.Head() < head; });
    for (const Rule& rule : std::span(first, std::exchange(end, first))) {
      if (best != nullptr && rule.Precedence() <= best->Precedence()) break;
      if ((searched += path.size() - head.size()) > kMaxSearchedBytes) return &too_costly;
      if (rule.Matches(path)) best = &rule;
    }
  }
}

}  // namespace nuthatch
