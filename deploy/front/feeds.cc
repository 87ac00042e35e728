#include <fmt/core.h>

#include "base/quoting.h"
#include "base/strings.h"
#include "deploy/front/markup.h"
#include "deploy/front/site.h"

namespace nuthatch::deploy {

HttpResponse DescribeOpenSearch(const Site& site, HttpRequest& request) {
  return {"application/opensearchdescription+xml; charset=utf-8",
          FillTemplate(*FindAsset("opensearch.xml"), {{"base", MarkupText(site.BaseUrl(request))},
                                                      {"title", MarkupText(site.options.title)}})};
}

HttpResponse AnswerRss(const Site& site, HttpRequest& request) {
  Parameters& given = request.parameters;
  const Request search{.query = given.Text("q").value_or(""),
                       .offset = given.Int("start", 0, 0, kMaxHits),
                       .count = given.Int("n", 10, 0, kMostHitsOverHttp),
                       .suggest = false};
  given.RequireNoMore();
  const Results results = site.backend.Search(search);
  std::string items;
  for (const Hit& hit : results.hits) {
    // Readers take a description for HTML, so it is escaped twice.
    items += fmt::format(
        "<item><title>{}</title>{}<guid "
        "isPermaLink=\"false\">{}</guid><description>{}</description></item>\n",
        MarkupText(hit.title.text.empty() ? hit.id : hit.title.text),
        IsWebUrl(hit.url) ? "<link>" + MarkupText(hit.url) + "</link>" : "", MarkupText(hit.id),
        MarkupText(MarkedUp(hit.snippet, "<b>", "</b>")));
  }
  const std::string summary =
      results.partial() ? "Partial results, without " + Join(results.missing_shards, ", ") : "Search results";
  return {
      "application/rss+xml; charset=utf-8",
      FillTemplate(*FindAsset("rss.xml"),
                   {{"title", MarkupText(site.options.title)},
                    {"query", MarkupText(search.query)},
                    {"link", MarkupText(site.BaseUrl(request) + "/?" + QueryString({{"q", search.query}}))},
                    {"summary", summary},
                    {"total", std::to_string(results.total)},
                    {"start", std::to_string(search.offset)},
                    {"count", std::to_string(search.count)},
                    {"items", items}})};
}

}  // namespace nuthatch::deploy
