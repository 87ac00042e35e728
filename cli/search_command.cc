#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/lines.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "searcher/results_json.h"
#include "searcher/results_text.h"
#include "searcher/searcher.h"
#include "searcher/snippets/highlighter.h"

namespace nuthatch {
namespace {

constexpr std::string_view kSearchUsage = R"(nutch search (CRAWL_DIR | INDEX) (QUERY | -batch FILE) [FLAG...]
  -n N             hits to show (10)
  -start N         hits to skip
  -json            print JSON
  -batch FILE      a query a line in, JSON a line out; - is standard input
  -any             any word may match; the default is all words
  -raw             strict Lucene syntax, terms as typed, plain BM25, no snippets
  -sort FIELD      by date or another date or number field, highest first; FIELD:asc for lowest first
  -count           count all matches exactly
  -facet FIELD,... count matches by site, type, lang or a keyword field
  -facetSize N     values to show for each facet (10)
  -perSite N       at most N hits from one site
  -noSnippets      leave out snippets and highlights
  -explain         show how each score is made up
  -complete        finish the query's last word instead of searching)";

struct SearchOptions {
  searcher::Request request;
  bool json = false;
  bool complete = false;
};

std::optional<searcher::SortOrder> TakeSortOrder(Arguments& arguments) {
  const std::optional<std::string> text = arguments.Value("sort");
  if (!text || EqualsIgnoreCase(*text, "score")) return std::nullopt;
  const size_t colon = text->rfind(':');
  const std::string direction = colon == std::string::npos ? "" : ToLowerAscii(text->substr(colon + 1));
  if (direction != "asc" && direction != "desc") return searcher::SortOrder{*text};
  return searcher::SortOrder{text->substr(0, colon), direction == "desc"};
}

SearchOptions TakeSearchOptions(Arguments& arguments) {
  const auto take_count = [&](std::string_view name, int32_t min, int32_t usual) {
    return static_cast<int32_t>(arguments.Int(name, min, searcher::kMaxHits).value_or(usual));
  };
  SearchOptions options;
  searcher::Request& request = options.request;
  request.count = take_count("n", 0, request.count);
  request.offset = take_count("start", 0, request.offset);
  request.facet_size = take_count("facetSize", 1, request.facet_size);
  request.hits_per_site = take_count("perSite", 1, request.hits_per_site);
  request.sort = TakeSortOrder(arguments);
  for (const std::string& list : arguments.Values("facet")) {
    for (const std::string_view name : Split(list, ',')) request.facets.emplace_back(name);
  }
  request.raw = arguments.Flag("raw");
  request.any_word = arguments.Flag("any");
  request.exact_total = arguments.Flag("count");
  request.snippets = !arguments.Flag("noSnippets");
  request.explain = arguments.Flag("explain");
  options.json = arguments.Flag("json");
  options.complete = arguments.Flag("complete");
  return options;
}

// The index and the query. A query in one argument may start with a dash; beside other words that is a flag.
std::pair<std::string, std::string> TakeIndexAndQuery(Arguments& arguments) {
  std::vector<std::string> words = arguments.RestWithDashes();
  if (words.size() != 2 || words[0].starts_with('-')) {
    words = arguments.Rest({"CRAWL_DIR or INDEX", "QUERY"}, Arguments::kAnyNumber);
  }
  return {words[0], Join({words.begin() + 1, words.end()}, " ")};
}

std::string AnswerQuery(const searcher::Searcher& index, const SearchOptions& options) {
  const searcher::Request& request = options.request;
  if (options.complete) {
    const std::vector<std::string> completions = index.Complete(request.query, request.count);
    if (options.json) return searcher::CompletionsJson(completions) + '\n';
    std::string lines;
    for (const std::string& completion : completions) lines += searcher::OnOneLine(completion) + '\n';
    return lines;
  }
  const searcher::Results results = index.Search(request);
  if (options.json) return searcher::ResultsJson(results) + '\n';
  return searcher::ResultsText(request, results,
                               isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
}

// Every line gets an answer, so that answers and queries stay in step.
void AnswerBatch(const searcher::Searcher& index, SearchOptions options, const std::string& path) {
  options.json = true;
  size_t refused = 0;
  LineReader reader(path);
  for (std::string_view line; reader.Next(line);) {
    options.request.query = line;
    try {
      fmt::print("{}", AnswerQuery(index, options));
    } catch (const searcher::QueryError& error) {
      fmt::print("{}\n", searcher::RefusalJson(error.what()));
      Warn(fmt::format("{}: {}", reader.Place(), error.what()));
      ++refused;
    }
    // Whoever feeds a pipe may wait for this answer before asking again.
    if (reader.Position() == reader.BytesRead()) std::fflush(stdout);
  }
  if (refused > 0) throw Error(fmt::format("{} of {} queries were refused", refused, reader.LineNumber()));
}

int RunSearch(Arguments& arguments, Config& config) {
  const std::optional<std::string> batch = arguments.Value("batch");
  SearchOptions options = TakeSearchOptions(arguments);
  if (batch) {
    AnswerBatch(searcher::Searcher(arguments.Rest({"CRAWL_DIR or INDEX"})[0], config), options, *batch);
    return 0;
  }
  const auto [path, query] = TakeIndexAndQuery(arguments);
  options.request.query = query;
  fmt::print("{}", AnswerQuery(searcher::Searcher(path, config), options));
  return 0;
}

}  // namespace

Command SearchCommand() { return {"search", "search a crawl or an index", kSearchUsage, RunSearch}; }

}  // namespace nuthatch
