#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/quoting.h"
#include "base/strings.h"
#include "deploy/front/markup.h"
#include "deploy/front/site.h"
#include "searcher/planning/request_parts.h"

namespace nuthatch::deploy {
namespace {

// How the answer is to be written.
struct SolrShape {
  std::vector<std::string> fields;
  std::vector<std::string> highlighted;
  std::string before;
  std::string after;
  int32_t least_facet_count = 1;
  bool has_header = true;

  bool Shows(std::string_view field) const {
    return std::any_of(fields.begin(), fields.end(), [&](const std::string& each) {
      return each == field || (each == "*" && field != "score");
    });
  }
};

std::vector<std::string> SolrList(const std::vector<std::string>& lists) {
  std::string all = Join(lists, ",");
  std::replace_if(all.begin(), all.end(), IsAsciiSpace, ',');
  const std::vector<std::string_view> words = Split(all, ',');
  return {words.begin(), words.end()};
}

// Takes a parameter that we honour only with one of these values.
std::string SolrChoice(Parameters& given, std::string_view name, const std::vector<std::string>& choices) {
  std::string value = ToLowerAscii(given.Text(name).value_or(choices[0]));
  if (std::count(choices.begin(), choices.end(), value) > 0) return value;
  throw HttpError(400,
                  fmt::format("{}={:.100} is not supported; it may be {}", name, value, Join(choices, ", ")));
}

std::optional<SortOrder> SolrSort(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const std::vector<std::string> words = SolrList({*text});
  const std::string direction = words.size() == 2 ? ToLowerAscii(words[1]) : "";
  if (direction == "desc" && words[0] == "score") return std::nullopt;
  if (direction != "asc" && direction != "desc")
    throw HttpError(400, "sort takes one field and then asc or desc");
  return SortOrder{words[0], direction == "desc"};
}

std::vector<WeightedField> SolrFields(Parameters& given) {
  std::vector<std::string> words = SolrList(given.All("qf"));
  const std::optional<std::string> default_field = given.Text("df");
  // Nutch's schema copies every field into "text".
  if (words.empty() && default_field && default_field != "text" && default_field != "_text_")
    words = {*default_field};
  std::vector<WeightedField> fields;
  for (const std::string& word : words) {
    const size_t caret = word.find('^');
    const std::optional<double> weight = caret == std::string::npos ? 1 : ParseDouble(word.substr(caret + 1));
    fields.push_back({word.substr(0, caret), static_cast<float>(weight.value_or(0))});
  }
  return fields;
}

SolrShape TakeSolrShape(Parameters& given) {
  SolrShape shape{.fields = SolrList(given.All("fl")), .highlighted = SolrList(given.All("hl.fl"))};
  if (shape.fields.empty()) shape.fields = {"*"};
  for (const std::string& field : shape.fields) {
    if (field != "*" && field.find_first_of("*?:([") != std::string::npos)
      throw HttpError(400, "fl takes only names of fields, score and *");
  }
  if (shape.highlighted.empty() || shape.highlighted[0] == "*") shape.highlighted = {"title", "content"};
  for (const std::string& field : shape.highlighted) {
    if (field != "title" && field != "content") throw HttpError(400, "hl.fl takes only title and content");
  }
  if (!given.Bool("hl", false)) shape.highlighted.clear();
  shape.before = given.Text("hl.simple.pre").value_or(given.Text("hl.tag.pre").value_or("<em>"));
  shape.after = given.Text("hl.simple.post").value_or(given.Text("hl.tag.post").value_or("</em>"));
  if (shape.before.size() + shape.after.size() > 200)
    throw HttpError(400, "the highlighting tags are over 200 bytes");
  shape.least_facet_count = given.Int("facet.mincount", 1, 1, INT32_MAX);
  shape.has_header = !given.Bool("omitHeader", false);
  given.Bool("indent", false);
  SolrChoice(given, "wt", {"json"});
  SolrChoice(given, "json.nl", {"flat"});
  SolrChoice(given, "hl.snippets", {"1"});
  SolrChoice(given, "hl.encoder", {"html"});
  SolrChoice(given, "facet.sort", {"count"});
  SolrChoice(given, "echoParams", {"none"});
  return shape;
}

// Solr's "*" for everything and "field:*" for any value, in Lucene's own syntax.
std::string WithoutBareStars(std::string text) {
  if (Trim(text) == "*") return "*:*";
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    is_quoted ^= text[at] == '"';
    const bool ends_bare = text.compare(at, 2, ":*") == 0 &&
                           (at + 2 == text.size() || text[at + 2] == ' ' || text[at + 2] == ')');
    if (ends_bare && !is_quoted && at > 0 && text[at - 1] != '*') text.replace(at + 1, 1, "[* TO *]");
    at += text[at] == '\\' ? 1 : 0;
  }
  return text;
}

Request TakeSolrRequest(Parameters& given, const SolrShape& shape, const shard::Schema& schema) {
  const int32_t facet_limit = given.Int("facet.limit", 100, -1, INT32_MAX);
  Request search{.query = given.Text("q").value_or(given.Text("q.alt").value_or("")),
                 .filters = given.All("fq"),
                 .fields = SolrFields(given),
                 .any_word = SolrChoice(given, "q.op", {"or", "and"}) == "or",
                 .offset = given.Int("start", 0, 0, kMaxHits),
                 .count = given.Int("rows", 10, 0, kMostHitsOverHttp),
                 .exact_total = true,
                 .sort = SolrSort(given.Text("sort")),
                 .facets = given.All("facet.field"),
                 .facet_size = facet_limit < 0 ? INT32_MAX : facet_limit,
                 .snippets = !shape.highlighted.empty(),
                 .suggest = false,
                 .long_fields = shape.Shows("content") || shape.Shows("anchor")};
  if (!given.Bool("facet", false)) search.facets.clear();
  search.query = WithoutBareStars(search.query);
  for (std::string& filter : search.filters) filter = WithoutBareStars(filter);
  const auto has_local_parameters = [](std::string_view text) { return Trim(text).starts_with("{!"); };
  if (has_local_parameters(search.query) ||
      std::any_of(search.filters.begin(), search.filters.end(), has_local_parameters)) {
    throw HttpError(400, "local parameters, {!...}, are not supported");
  }
  // Solr's standard parser refuses bad syntax and unknown fields, where its DisMax ones take them for text.
  if (SolrChoice(given, "defType", {"lucene", "edismax", "dismax"}) == "lucene" &&
      !Trim(search.query).empty()) {
    searcher::ParseFilter(search.query, schema);
  }
  const auto is_anything = [](std::string_view name) { return std::optional<std::string>(name); };
  if (!Trim(search.query).empty() && OnlyExcludes(searcher::ParseLenientQuery(search.query, is_anything)))
    search.query.insert(0, "*:* ");
  given.RequireNoMore();
  return search;
}

std::string SolrDocument(const Hit& hit, const SolrShape& shape, const shard::Schema& schema) {
  std::map<std::string_view, std::vector<std::string_view>> values{{"id", {hit.id}}};
  if (!hit.url.empty()) values["url"] = {hit.url};
  if (!hit.title.text.empty()) values["title"] = {hit.title.text};
  for (const auto& [name, value] : hit.fields) values[name].push_back(value);
  std::vector<std::string> members;
  for (const auto& [name, list] : values) {
    if (!shape.Shows(name)) continue;
    const auto kind = schema.find(name);
    const bool is_number = kind != schema.end() && kind->second == shard::FieldKind::kNumber;
    const auto json_of = [&](std::string_view value) {
      if (const std::optional<int64_t> whole = is_number ? ParseInt(value) : std::nullopt)
        return std::to_string(*whole);
      const std::optional<double> number = is_number ? ParseDouble(value) : std::nullopt;
      return number ? fmt::format("{}", *number) : JsonString(value);
    };
    members.push_back(JsonString(name) + ':' +
                      (list.size() == 1 && name != "anchor" ? json_of(list[0]) : JsonArray(list, json_of)));
  }
  if (shape.Shows("score")) members.push_back(fmt::format(R"("score":{})", hit.score));
  return '{' + Join(members, ",") + '}';
}

std::string SolrHighlights(const std::vector<Hit>& hits, const SolrShape& shape) {
  std::vector<std::string> documents;
  for (const Hit& hit : hits) {
    std::vector<std::string> fields;
    for (const std::string& name : shape.highlighted) {
      const HighlightedText& marked = name == "title" ? hit.title : hit.snippet;
      if (marked.highlights.empty()) continue;
      fields.push_back(
          fmt::format(R"("{}":[{}])", name, JsonString(MarkedUp(marked, shape.before, shape.after))));
    }
    documents.push_back(fmt::format("{}:{{{}}}", JsonString(hit.id), Join(fields, ",")));
  }
  return fmt::format(R"(,"highlighting":{{{}}})", Join(documents, ","));
}

std::string SolrFacets(const std::vector<Facet>& facets, const SolrShape& shape) {
  std::vector<std::string> fields;
  for (auto [name, counts] : facets) {
    std::erase_if(counts, [&](const FacetCount& each) { return each.count < shape.least_facet_count; });
    fields.push_back(JsonString(name) + ':' + JsonArray(counts, [](const FacetCount& each) {
                       return fmt::format("{},{}", JsonString(each.value), each.count);
                     }));
  }
  return fmt::format(R"(,"facet_counts":{{"facet_queries":{{}},"facet_fields":{{{}}}}})", Join(fields, ","));
}

}  // namespace

HttpResponse AnswerSolrSelect(const Site& site, HttpRequest& request) {
  const std::shared_ptr<const rpc::ClusterView> view = site.backend.View();
  const shard::Schema& schema = view->manifest.schema;
  const SolrShape shape = TakeSolrShape(request.parameters);
  const Request search = TakeSolrRequest(request.parameters, shape, schema);
  Results results = site.backend.Search(search);

  std::string json = "{";
  if (shape.has_header || results.partial()) {
    const std::string partial =
        R"(,"partialResults":true,"missingShards":)" + JsonArray(results.missing_shards, JsonString);
    json += fmt::format(R"("responseHeader":{{"status":0,"QTime":{}{}}},)", results.took_micros / 1000,
                        results.partial() ? partial : "");
  }
  json +=
      fmt::format(R"("response":{{"numFound":{},"start":{},"numFoundExact":true,"docs":{}}})", results.total,
                  search.offset,
                  JsonArray(results.hits, [&](const Hit& hit) { return SolrDocument(hit, shape, schema); }));
  if (!shape.highlighted.empty()) json += SolrHighlights(results.hits, shape);
  if (!search.facets.empty()) json += SolrFacets(results.facets, shape);
  return {kJsonType, json + '}'};
}

HttpResponse AnswerSolrPing(const Site& site, HttpRequest&) {
  if (site.unlogged.Search({.query = "*:*", .count = 1, .snippets = false}).partial())
    throw HttpError(503, "a shard has no node");
  return {kJsonType, R"({"responseHeader":{"status":0,"QTime":0},"status":"OK"})"};
}

HttpResponse SolrError(const HttpError& error) {
  return {kJsonType,
          fmt::format(R"({{"responseHeader":{{"status":{0},"QTime":0}},"error":{{"msg":{1},"code":{0}}}}})",
                      error.status(), JsonString(error.what())),
          error.status()};
}

}  // namespace nuthatch::deploy
