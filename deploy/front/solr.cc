#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "deploy/front/markup.h"
#include "deploy/front/site.h"
#include "deploy/front/solr_query.h"
#include "deploy/front/solr_value.h"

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
  if (ToLowerAscii(Join(words, " ")) == "score desc id asc") return std::nullopt;  // How ties go anyway.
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
  SolrChoice(given, "qt", {"/select"});
  SolrChoice(given, "json.nl", {"flat"});
  given.Int("hl.snippets", 1, 1, INT32_MAX);  // It is only a limit.
  SolrChoice(given, "hl.encoder", {"html"});
  SolrChoice(given, "facet.sort", {"count"});
  SolrChoice(given, "echoParams", {"none"});
  return shape;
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
  const bool is_strict = SolrChoice(given, "defType", {"lucene", "edismax", "dismax"}) == "lucene";
  search.query = QueryFromSolr(search.query, {is_strict, search.any_word}, schema);
  for (std::string& filter : search.filters) filter = FilterFromSolr(filter);
  given.RequireNoMore();
  return search;
}

SolrValue SolrFieldValue(std::string_view text, shard::FieldKind kind) {
  if (kind == shard::FieldKind::kDate) return {SolrValue::Date{std::string(text)}};
  if (kind == shard::FieldKind::kNumber) {
    if (const std::optional<int64_t> whole = ParseInt(text))
      return {SolrValue::Number{std::to_string(*whole)}};
    if (const std::optional<double> number = ParseDouble(text))
      return {SolrValue::Number{fmt::format("{}", *number)}};
  }
  return {std::string(text)};
}

SolrValue SolrDocument(const Hit& hit, const SolrShape& shape, const shard::Schema& schema) {
  std::map<std::string_view, std::vector<std::string_view>> values{{"id", {hit.id}}};
  if (!hit.url.empty()) values["url"] = {hit.url};
  if (!hit.title.text.empty()) values["title"] = {hit.title.text};
  for (const auto& [name, value] : hit.fields) values[name].push_back(value);
  SolrValue::Pairs document{SolrValue::Pairs::Kind::kDocument};
  for (const auto& [name, texts] : values) {
    if (!shape.Shows(name)) continue;
    const auto kind = schema.find(name);
    SolrValue::List list;
    for (const std::string_view text : texts)
      list.push_back(SolrFieldValue(text, kind != schema.end() ? kind->second : shard::FieldKind::kText));
    document.Add(name,
                 list.size() == 1 && name != "anchor" ? std::move(list[0]) : SolrValue{std::move(list)});
  }
  if (shape.Shows("score")) document.Add("score", {hit.score});
  return {std::move(document)};
}

SolrValue SolrHighlights(const std::vector<Hit>& hits, const SolrShape& shape) {
  SolrValue::Pairs documents;
  for (const Hit& hit : hits) {
    SolrValue::Pairs fields;
    for (const std::string& name : shape.highlighted) {
      const HighlightedText& marked = name == "title" ? hit.title : hit.snippet;
      if (!marked.highlights.empty())
        fields.Add(name, {SolrValue::List{{MarkedUp(marked, shape.before, shape.after)}}});
    }
    documents.Add(hit.id, {std::move(fields)});
  }
  return {std::move(documents)};
}

SolrValue SolrFacets(const std::vector<Facet>& facets, const SolrShape& shape) {
  SolrValue::Pairs fields;
  for (const Facet& facet : facets) {
    SolrValue::Pairs counts{SolrValue::Pairs::Kind::kFlatList};
    for (const FacetCount& each : facet.counts) {
      if (each.count >= shape.least_facet_count) counts.Add(each.value, {each.count});
    }
    fields.Add(facet.name, {std::move(counts)});
  }
  SolrValue::Pairs all;
  all.Add("facet_queries", {SolrValue::Pairs()});
  all.Add("facet_fields", {std::move(fields)});
  return {std::move(all)};
}

SolrValue SolrHeader(int32_t status, const Results& results = {}) {
  SolrValue::Pairs header;
  header.Add("status", {status});
  header.Add("QTime", {static_cast<int32_t>(results.took_micros / 1000)});
  if (results.partial()) {
    SolrValue::List shards;
    for (const std::string& name : results.missing_shards) shards.push_back({name});
    header.Add("partialResults", {true});
    header.Add("missingShards", {std::move(shards)});
  }
  return {std::move(header)};
}

// That of all the matches, not just of the page.
float BestScore(const Site& site, const Request& search, const Results& results) {
  if (results.total == 0) return 0;
  if (!search.sort && search.offset == 0 && !results.hits.empty()) return results.hits[0].score;
  const Results best = site.unlogged.Search({.query = search.query,
                                             .filters = search.filters,
                                             .fields = search.fields,
                                             .any_word = search.any_word,
                                             .count = 1,
                                             .snippets = false,
                                             .suggest = false});
  return best.hits.empty() ? 0 : best.hits[0].score;
}

SolrValue SolrSelection(const Site& site, Parameters& given) {
  const std::shared_ptr<const rpc::ClusterView> view = site.backend.View();
  const shard::Schema& schema = view->manifest.schema;
  const SolrShape shape = TakeSolrShape(given);
  const Request search = TakeSolrRequest(given, shape, schema);
  const Results results = site.backend.Search(search);

  SolrValue::Documents page{results.total, search.offset};
  if (shape.Shows("score")) page.max_score = BestScore(site, search, results);
  for (const Hit& hit : results.hits) page.documents.push_back(SolrDocument(hit, shape, schema));
  SolrValue::Pairs answer;
  if (shape.has_header || results.partial()) answer.Add("responseHeader", SolrHeader(0, results));
  answer.Add("response", {std::move(page)});
  if (!shape.highlighted.empty()) answer.Add("highlighting", SolrHighlights(results.hits, shape));
  if (!search.facets.empty()) answer.Add("facet_counts", SolrFacets(results.facets, shape));
  return {std::move(answer)};
}

SolrValue SolrPingStatus(const Site& site, Parameters&) {
  if (site.unlogged.Search({.query = "*:*", .count = 1, .snippets = false}).partial())
    throw HttpError(503, "a shard has no node");
  SolrValue::Pairs answer;
  answer.Add("responseHeader", SolrHeader(0));
  answer.Add("status", {std::string("OK")});
  return {std::move(answer)};
}

SolrValue SolrRefusal(const HttpError& error) {
  SolrValue::Pairs cause;
  cause.Add("msg", {std::string(error.what())});
  cause.Add("code", {error.status()});
  SolrValue::Pairs answer;
  answer.Add("responseHeader", SolrHeader(error.status()));
  answer.Add("error", {std::move(cause)});
  return {std::move(answer)};
}

// SolrJ reads a refusal too in the format that it asked for.
HttpResponse InSolrFormat(const Site& site, Parameters& given,
                          SolrValue (*answer)(const Site&, Parameters&)) {
  constexpr std::string_view kJavabinType = "application/octet-stream";
  const bool is_binary = SolrChoice(given, "wt", {"json", "javabin"}) == "javabin";
  SolrChoice(given, "version", {"2", "2.2"});
  if (!is_binary) return {kJsonType, SolrJson(answer(site, given))};
  try {
    return {kJavabinType, SolrJavabin(answer(site, given))};
  } catch (...) {
    const HttpError error = CaughtHttpError();
    return {kJavabinType, SolrJavabin(SolrRefusal(error)), error.status()};
  }
}

}  // namespace

HttpResponse AnswerSolrSelect(const Site& site, HttpRequest& request) {
  return InSolrFormat(site, request.parameters, SolrSelection);
}

HttpResponse AnswerSolrPing(const Site& site, HttpRequest& request) {
  return InSolrFormat(site, request.parameters, SolrPingStatus);
}

HttpResponse SolrError(const HttpError& error) {
  return {kJsonType, SolrJson(SolrRefusal(error)), error.status()};
}

}  // namespace nuthatch::deploy
