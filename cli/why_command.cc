#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/status/url_story.h"
#include "crawler/url/url.h"
#include "indexer/page_standing.h"

namespace nuthatch {
namespace {

constexpr size_t kMostHopsTold = 15;

struct Answer {
  UrlStory story;
  bool is_searchable;
  std::string verdict;
};

Answer AnswerFor(const CrawlPaths& paths, const std::string& url, const Config& config) {
  using Kind = indexer::PageStanding::Kind;
  UrlStory story = TellUrlStory(paths, url, config);
  const indexer::PageStanding standing = indexer::FindPageStanding(paths.directory, story.url);
  std::string verdict = standing.Describe();
  if (standing.kind == Kind::kAbsent || standing.kind == Kind::kLeftOut) {
    if (!story.obstacle.empty()) return {story, false, story.obstacle};
    if (standing.kind == Kind::kAbsent)
      verdict = "fetched, but not indexed yet; `nutch crawl -nofetch` does that";
  }
  story.facts.push_back("it is " + verdict);
  return {std::move(story), standing.kind == Kind::kSearchable, std::move(verdict)};
}

std::string AnswerJson(const Answer& answer) {
  return fmt::format(R"({{"url":{},"searchable":{},"reason":{},"facts":{}}})", JsonString(answer.story.url),
                     answer.is_searchable, JsonString(answer.verdict),
                     JsonArray(answer.story.facts, JsonString));
}

std::string AnswerText(const Answer& answer) {
  return Printable(fmt::format("{}\n{}: {}\n  - {}\n", answer.story.url,
                               answer.is_searchable ? "In the results" : "Not in the results", answer.verdict,
                               Join(answer.story.facts, "\n  - ")));
}

int RunWhy(Arguments& arguments, Config& config) {
  const bool json = arguments.Flag("json");
  const std::vector<std::string> words = arguments.Rest({"CRAWL_DIR", "URL"});
  if (HasHttpScheme(words[0])) throw UsageError("CRAWL_DIR must come before the URL");
  const CrawlPaths paths(words[0]);
  UseHostsFileOf(paths, config);
  std::vector<Answer> chain = {AnswerFor(paths, words[1], config)};
  while (chain.size() < kMostHopsTold) {
    std::string next = chain.back().story.redirect;
    if (!NormalizeUrl(next) ||
        std::any_of(chain.begin(), chain.end(), [&](const Answer& hop) { return hop.story.url == next; }))
      break;
    Answer& hop = chain.emplace_back(AnswerFor(paths, next, config));
    if (!hop.verdict.starts_with("never linked")) continue;
    hop.verdict =
        "the redirect was not followed, as too many came before it (http.redirect.max) or a rule for links "
        "refused it";
    hop.story.facts = {hop.verdict};
  }
  for (const Answer& answer : chain) {
    fmt::print("{}",
               json ? AnswerJson(answer) + '\n' : (&answer == chain.data() ? "" : "\n") + AnswerText(answer));
  }
  return 0;
}

}  // namespace

Command WhyCommand() {
  return {"why", "say why a page is, or is not, in the results", "nutch why CRAWL_DIR URL [-json]", RunWhy};
}

}  // namespace nuthatch
