#include "base/strings.h"
#include "base/version.h"
#include "deploy/front/markup.h"
#include "deploy/front/site.h"
#include "searcher/request.h"
#include "searcher/results_json.h"

namespace nuthatch::deploy {

HttpResponse AnswerApiSearch(const Site& site, HttpRequest& request) {
  Parameters& given = request.parameters;
  Request search{.query = given.Text("q").value_or(""),
                 .filters = given.All("filter"),
                 .raw = given.Bool("raw", false),
                 .any_word = given.Bool("any", false),
                 .offset = given.Int("start", 0, 0, kMaxHits),
                 .count = given.Int("n", 10, 0, kMostHitsOverHttp),
                 .exact_total = given.Bool("count", false),
                 .sort = searcher::ParseSortOrder(given.Text("sort").value_or("")),
                 .facet_size = given.Int("facetSize", 10, 1, kMaxHits),
                 .hits_per_site = given.Int("perSite", 0, 0, kMaxHits),
                 .snippets = given.Bool("snippets", true),
                 .suggest = given.Bool("suggest", true),
                 .long_fields = given.Bool("content", false),
                 .explain = given.Bool("explain", false)};
  for (const std::string& list : given.All("facet")) {
    for (const std::string_view name : Split(list, ',')) search.facets.emplace_back(name);
  }
  given.RequireNoMore();
  return {kJsonType, searcher::ResultsJson(site.backend.Search(search))};
}

HttpResponse AnswerApiComplete(const Site& site, HttpRequest& request) {
  const std::string text = request.parameters.Text("q").value_or("");
  const int32_t count = request.parameters.Int("n", 10, 1, rpc::kMostCompletions);
  request.parameters.RequireNoMore();
  return {kJsonType, searcher::CompletionsJson(site.backend.Complete(text, count))};
}

HttpResponse DescribeApi(const Site& site, HttpRequest&) {
  const std::string& prefix = site.options.prefix;
  return {kJsonType, FillTemplate(*FindAsset("openapi.json"), {{"base", prefix.empty() ? "/" : prefix},
                                                               {"version", std::string(Version())}})};
}

}  // namespace nuthatch::deploy
