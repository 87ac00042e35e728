#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/lines.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "rpc/transport/addresses.h"
#include "rpc/transport/credentials.h"
#include "searcher/request.h"
#include "searcher/results_json.h"
#include "searcher/results_text.h"
#include "searcher/searcher.h"
#include "searcher/snippets/highlighter.h"

namespace nuthatch {
namespace {

constexpr std::string_view kSearchUsage =
    R"(nutch search (CRAWL_DIR | INDEX | -broker HOST:PORT) (QUERY | -batch FILE) [FLAG...]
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
  Request request;
  bool json = false;
  bool complete = false;
};

// An index on this disk, or a broker.
struct SearchTarget {
  std::function<Results(const Request&)> search;
  std::function<std::vector<std::string>(const std::string&, uint32_t)> complete;

  template <typename Searcher>
  explicit SearchTarget(const std::shared_ptr<Searcher>& searcher)
      : search([searcher](const Request& request) { return searcher->Search(request); }),
        complete([searcher](const std::string& text, uint32_t count) {
          return searcher->Complete(text, count);
        }) {}
};

SearchTarget OpenTarget(const std::string& place, bool is_broker, const Config& config) {
  if (!is_broker)
    return SearchTarget(std::make_shared<searcher::Searcher>(searcher::ShardSet::Open(place), config));
  if (const auto settings = config.Entries("search.");
      std::any_of(settings.begin(), settings.end(),
                  [](const auto& each) { return each.first != "search.token.file"; })) {
    Warn("search.* properties have no effect here; the broker's own hold");
  }
  return SearchTarget(
      std::make_shared<Client>(rpc::ParseAddress(place, "-broker"), rpc::DialOptions(config, "search")));
}

SearchOptions TakeSearchOptions(Arguments& arguments) {
  const auto take_count = [&](std::string_view name, int32_t min, int32_t usual) {
    return static_cast<int32_t>(arguments.Int(name, min, kMaxHits).value_or(usual));
  };
  SearchOptions options;
  Request& request = options.request;
  request.count = take_count("n", 0, request.count);
  request.offset = take_count("start", 0, request.offset);
  request.facet_size = take_count("facetSize", 1, request.facet_size);
  request.hits_per_site = take_count("perSite", 1, request.hits_per_site);
  request.sort = searcher::ParseSortOrder(arguments.Value("sort").value_or(""));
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

// The words that are `required`, of which the query is the last. A query in one argument may start with a
// dash; beside other words that is a flag.
std::vector<std::string> TakeWordsAndQuery(Arguments& arguments,
                                           const std::vector<std::string_view>& required) {
  std::vector<std::string> words = arguments.RestWithDashes();
  if (words.size() != required.size() || (words.size() > 1 && words[0].starts_with('-'))) {
    words = arguments.Rest(required, Arguments::kAnyNumber);
  }
  const std::string query = Join({words.begin() + std::ssize(required) - 1, words.end()}, " ");
  words.resize(required.size());
  words.back() = query;
  return words;
}

std::string AnswerQuery(const SearchTarget& index, const SearchOptions& options) {
  const Request& request = options.request;
  if (options.complete) {
    const std::vector<std::string> completions = index.complete(request.query, request.count);
    if (options.json) return searcher::CompletionsJson(completions) + '\n';
    std::string lines;
    for (const std::string& completion : completions) lines += searcher::OnOneLine(completion) + '\n';
    return lines;
  }
  const Results results = index.search(request);
  if (options.json) return searcher::ResultsJson(results) + '\n';
  return searcher::ResultsText(request, results,
                               isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
}

// Every line gets an answer, so that answers and queries stay in step.
void AnswerBatch(const SearchTarget& index, SearchOptions options, const std::string& path) {
  options.json = true;
  size_t refused = 0;
  LineReader reader(path);
  for (std::string_view line; reader.Next(line);) {
    options.request.query = line;
    const auto refuse = [&](std::string_view cause) {
      fmt::print("{}\n", searcher::RefusalJson(cause));
      Warn(fmt::format("{}: {}", reader.Place(), cause));
      ++refused;
    };
    try {
      fmt::print("{}", AnswerQuery(index, options));
    } catch (const searcher::QueryError& error) {
      refuse(error.what());
    } catch (const SearchError& error) {
      if (error.kind() == SearchError::Kind::kUnavailable) throw;
      refuse(error.what());
    }
    // Whoever feeds a pipe may wait for this answer before asking again.
    if (reader.Position() == reader.BytesRead()) std::fflush(stdout);
  }
  if (refused > 0) throw Error(fmt::format("{} of {} queries were refused", refused, reader.LineNumber()));
}

int RunSearch(Arguments& arguments, Config& config) {
  const std::optional<std::string> batch = arguments.Value("batch");
  const std::optional<std::string> broker = arguments.Value("broker");
  SearchOptions options = TakeSearchOptions(arguments);
  std::vector<std::string_view> required;
  if (!broker) required.emplace_back("CRAWL_DIR or INDEX");
  if (!batch) required.emplace_back("QUERY");
  const std::vector<std::string> words =
      batch ? arguments.Rest(required) : TakeWordsAndQuery(arguments, required);
  const SearchTarget target = OpenTarget(broker ? *broker : words[0], broker.has_value(), config);
  if (batch) {
    AnswerBatch(target, options, *batch);
  } else {
    options.request.query = words.back();
    fmt::print("{}", AnswerQuery(target, options));
  }
  return 0;
}

}  // namespace

Command SearchCommand() { return {"search", "search a crawl or an index", kSearchUsage, RunSearch}; }

}  // namespace nuthatch
