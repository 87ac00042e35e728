#include "searcher/results_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/quoting.h"
#include "base/utf8.h"

namespace nuthatch::searcher {
namespace {

// Writes the items between the two `brackets`, with commas.
template <typename Items, typename AppendItem>
void AppendJsonList(std::string_view brackets, const Items& items, std::string& json,
                    AppendItem append_item) {
  json += brackets[0];
  for (const auto& item : items) {
    if (&item != &*items.begin()) json += ',';
    append_item(item);
  }
  json += brackets[1];
}

void AppendHighlights(const HighlightedText& marked, std::string& json) {
  size_t offset = 0;
  size_t characters = 0;
  const auto characters_before = [&](size_t end) {
    for (; offset < end; ++characters) NextCodePoint(marked.text, offset);
    return characters;
  };
  AppendJsonList("[]", marked.highlights, json, [&](const Highlight& highlight) {
    const size_t begin = characters_before(highlight.begin);
    fmt::format_to(std::back_inserter(json), "[{},{}]", begin, characters_before(highlight.end));
  });
}

void AppendStoredFields(const std::vector<StoredField>& fields, std::string& json) {
  std::map<std::string_view, std::vector<std::string_view>> by_name;
  for (const auto& [name, value] : fields) by_name[name].push_back(value);
  AppendJsonList("{}", by_name, json, [&](const auto& field) {
    AppendJsonString(field.first, json);
    json += ':';
    if (field.second.size() == 1) return AppendJsonString(field.second[0], json);
    AppendJsonList("[]", field.second, json, [&](std::string_view value) { AppendJsonString(value, json); });
  });
}

void AppendExplanation(const Explanation& explanation, std::string& json) {
  fmt::format_to(std::back_inserter(json), R"({{"score":{},"description":)", explanation.score);
  AppendJsonString(explanation.description, json);
  json += R"(,"details":)";
  AppendJsonList("[]", explanation.details, json,
                 [&](const Explanation& detail) { AppendExplanation(detail, json); });
  json += '}';
}

void AppendHit(const Hit& hit, std::string& json) {
  AppendJsonString(hit.id, json += R"({"id":)");
  AppendJsonString(hit.url, json += R"(,"url":)");
  AppendJsonString(hit.title.text, json += R"(,"title":)");
  fmt::format_to(std::back_inserter(json), R"(,"score":{})", hit.score);
  AppendJsonString(hit.snippet.text, json += R"(,"snippet":)");
  AppendHighlights(hit.title, json += R"(,"highlights":{"title":)");
  AppendHighlights(hit.snippet, json += R"(,"snippet":)");
  AppendStoredFields(hit.fields, json += R"(},"fields":)");
  if (hit.explanation) AppendExplanation(*hit.explanation, json += R"(,"explanation":)");
  json += '}';
}

void AppendFacet(const Facet& facet, std::string& json) {
  AppendJsonString(facet.name, json);
  AppendJsonList("[]", facet.counts, json += ':', [&](const FacetCount& each) {
    AppendJsonString(each.value, json += R"({"value":)");
    fmt::format_to(std::back_inserter(json), R"(,"count":{}}})", each.count);
  });
}

// Lacks the closing brace.
std::string OpenResultsJson(const Results& results) {
  std::string json =
      fmt::format(R"({{"total":{},"total_is_exact":{},"took_us":{},"partial":{},"hits":)", results.total,
                  results.total_is_exact, results.took_micros, results.partial());
  AppendJsonList("[]", results.hits, json, [&](const Hit& hit) { AppendHit(hit, json); });
  if (!results.facets.empty()) {
    AppendJsonList("{}", results.facets, json += R"(,"facets":)",
                   [&](const Facet& facet) { AppendFacet(facet, json); });
  }
  if (results.partial()) {
    AppendJsonList("[]", results.missing_shards, json += R"(,"missing_shards":)",
                   [&](const std::string& name) { AppendJsonString(name, json); });
  }
  if (!results.did_you_mean.empty()) AppendJsonString(results.did_you_mean, json += R"(,"did_you_mean":)");
  return json;
}

}  // namespace

std::string ResultsJson(const Results& results) { return OpenResultsJson(results) + '}'; }

std::string RefusalJson(std::string_view message) {
  std::string json = OpenResultsJson({});
  AppendJsonString(message, json += R"(,"error":)");
  return json + '}';
}

std::string CompletionsJson(const std::vector<std::string>& completions) {
  std::string json = R"({"completions":)";
  AppendJsonList("[]", completions, json, [&](const std::string& text) { AppendJsonString(text, json); });
  return json + '}';
}

}  // namespace nuthatch::searcher
