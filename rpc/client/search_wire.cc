#include "rpc/client/search_wire.h"

#include <algorithm>

namespace nuthatch::rpc {
namespace {

void WriteMarked(const HighlightedText& marked, wire::HighlightedText::Builder out) {
  out.setText(TextOf(marked.text));
  WriteEach(marked.highlights, out.initHighlights(marked.highlights.size()),
            [](Highlight each, auto element) {
              element.setBegin(each.begin);
              element.setEnd(each.end);
            });
}

HighlightedText ReadMarked(wire::HighlightedText::Reader in) {
  HighlightedText marked{StringOf(in.getText())};
  uint32_t last_end = 0;
  for (const auto each : in.getHighlights()) {
    if (each.getBegin() < last_end || each.getEnd() < each.getBegin() || each.getEnd() > marked.text.size())
      break;
    marked.highlights.push_back({each.getBegin(), last_end = each.getEnd()});
  }
  return marked;
}

void WriteExplanation(const Explanation& explanation, wire::Explanation::Builder out) {
  out.setScore(explanation.score);
  out.setDescription(TextOf(explanation.description));
  WriteEach(explanation.details, out.initDetails(explanation.details.size()), WriteExplanation);
}

Explanation ReadExplanation(wire::Explanation::Reader in) {
  return {in.getScore(), StringOf(in.getDescription()), ReadEach(in.getDetails(), ReadExplanation)};
}

void WriteHit(const Hit& hit, wire::Hit::Builder out) {
  out.setId(TextOf(hit.id));
  out.setUrl(TextOf(hit.url));
  WriteMarked(hit.title, out.initTitle());
  WriteMarked(hit.snippet, out.initSnippet());
  out.setScore(hit.score);
  WriteEach(hit.fields, out.initFields(hit.fields.size()), [](const StoredField& field, auto element) {
    element.setName(TextOf(field.name));
    element.setValue(TextOf(field.value));
  });
  if (hit.explanation) WriteExplanation(*hit.explanation, out.initExplanation());
}

Hit ReadHit(wire::Hit::Reader in) {
  const auto read_field = [](auto field) {
    return StoredField{StringOf(field.getName()), StringOf(field.getValue())};
  };
  return {StringOf(in.getId()),
          StringOf(in.getUrl()),
          ReadMarked(in.getTitle()),
          ReadMarked(in.getSnippet()),
          in.getScore(),
          ReadEach(in.getFields(), read_field),
          in.hasExplanation() ? std::optional(ReadExplanation(in.getExplanation())) : std::nullopt};
}

void WriteFacet(const Facet& facet, wire::Facet::Builder out) {
  out.setName(TextOf(facet.name));
  WriteEach(facet.counts, out.initCounts(facet.counts.size()), [](const FacetCount& each, auto element) {
    element.setValue(TextOf(each.value));
    element.setCount(each.count);
  });
}

Facet ReadFacet(wire::Facet::Reader in) {
  const auto read_count = [](auto each) { return FacetCount{StringOf(each.getValue()), each.getCount()}; };
  return {StringOf(in.getName()), ReadEach(in.getCounts(), read_count)};
}

}  // namespace

void WriteTexts(const std::vector<std::string>& texts, capnp::List<capnp::Text>::Builder list) {
  for (unsigned i = 0; i < texts.size(); ++i) list.set(i, TextOf(texts[i]));
}

std::vector<std::string> ReadTexts(capnp::List<capnp::Text>::Reader list) { return ReadEach(list, StringOf); }

void WriteRequest(const Request& request, wire::Request::Builder out) {
  out.setQuery(TextOf(request.query));
  WriteEach(request.clauses, out.initClauses(request.clauses.size()), [](const Clause& clause, auto element) {
    element.setField(TextOf(clause.field));
    element.setKeywords(TextOf(clause.keywords));
    element.setNeed(static_cast<wire::Request::Clause::Need>(clause.need));
    element.setPhrase(clause.phrase);
  });
  WriteTexts(request.filters, out.initFilters(request.filters.size()));
  WriteEach(request.fields, out.initFields(request.fields.size()),
            [](const WeightedField& field, auto element) {
              element.setName(TextOf(field.name));
              element.setWeight(field.weight);
            });
  out.setRaw(request.raw);
  out.setAnyWord(request.any_word);
  out.setOffset(request.offset);
  out.setCount(request.count);
  out.setExactTotal(request.exact_total);
  if (request.sort) {
    out.setSortField(TextOf(request.sort->field));
    out.setAscending(!request.sort->descending);
  }
  WriteTexts(request.facets, out.initFacets(request.facets.size()));
  out.setFacetSize(request.facet_size);
  out.setHitsPerSite(request.hits_per_site);
  out.setSnippets(request.snippets);
  out.setSuggest(request.suggest);
  out.setLongFields(request.long_fields);
  out.setExplain(request.explain);
}

Request ReadRequest(wire::Request::Reader in) {
  const auto read_clause = [](auto each) {
    const auto need = std::min(each.getNeed(), wire::Request::Clause::Need::MUST_NOT);
    return Clause{StringOf(each.getField()), StringOf(each.getKeywords()), static_cast<Clause::Need>(need),
                  each.getPhrase()};
  };
  const auto read_field = [](auto each) { return WeightedField{StringOf(each.getName()), each.getWeight()}; };
  std::optional<SortOrder> sort;
  if (in.getSortField().size() > 0) sort = {StringOf(in.getSortField()), !in.getAscending()};
  return {.query = StringOf(in.getQuery()),
          .clauses = ReadEach(in.getClauses(), read_clause),
          .filters = ReadTexts(in.getFilters()),
          .fields = ReadEach(in.getFields(), read_field),
          .raw = in.getRaw(),
          .any_word = in.getAnyWord(),
          .offset = in.getOffset(),
          .count = in.getCount(),
          .exact_total = in.getExactTotal(),
          .sort = std::move(sort),
          .facets = ReadTexts(in.getFacets()),
          .facet_size = in.getFacetSize(),
          .hits_per_site = in.getHitsPerSite(),
          .snippets = in.getSnippets(),
          .suggest = in.getSuggest(),
          .long_fields = in.getLongFields(),
          .explain = in.getExplain()};
}

void WriteResults(const Results& results, wire::Results::Builder out) {
  out.setTotal(results.total);
  out.setTotalIsExact(results.total_is_exact);
  out.setTookMicros(results.took_micros);
  WriteEach(results.hits, out.initHits(results.hits.size()), WriteHit);
  WriteEach(results.facets, out.initFacets(results.facets.size()), WriteFacet);
  out.setDidYouMean(TextOf(results.did_you_mean));
  WriteTexts(results.missing_shards, out.initMissingShards(results.missing_shards.size()));
}

Results ReadResults(wire::Results::Reader in) {
  return {in.getTotal(),
          in.getTotalIsExact(),
          in.getTookMicros(),
          ReadEach(in.getHits(), ReadHit),
          ReadEach(in.getFacets(), ReadFacet),
          StringOf(in.getDidYouMean()),
          ReadTexts(in.getMissingShards())};
}

}  // namespace nuthatch::rpc
