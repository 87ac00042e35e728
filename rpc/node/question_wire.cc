#include <algorithm>

#include "rpc/client/search_wire.h"
#include "rpc/node/question.h"

namespace nuthatch::rpc {
namespace {

using searcher::RankedHit;

void WriteRankedHit(const RankedHit& hit, wire::RankedHit::Builder out) {
  out.setShard(hit.address.shard);
  out.setSegment(hit.address.segment);
  out.setDoc(hit.address.doc);
  out.setScore(hit.score);
  out.setMeritScore(hit.merit.score);
  out.setHasValue(hit.merit.value.has_value());
  out.setValue(hit.merit.value.value_or(0));
  if (hit.tie) out.setTie(TextOf(*hit.tie));
  if (hit.site) out.setSite(TextOf(*hit.site));
}

RankedHit ReadRankedHit(wire::RankedHit::Reader in) {
  RankedHit hit{{in.getShard(), in.getSegment(), in.getDoc()}, in.getScore(), {in.getMeritScore()}};
  if (in.getHasValue()) hit.merit.value = in.getValue();
  if (in.hasTie()) hit.tie = StringOf(in.getTie());
  if (in.hasSite()) hit.site = StringOf(in.getSite());
  return hit;
}

void WriteSurvey(const searcher::Survey& survey, wire::Survey::Builder out) {
  const auto& [forms, near] = survey.expansions;
  WriteEach(forms, out.initForms(forms.size()), [](const auto& entry, auto element) {
    element.setWord(TextOf(entry.first));
    WriteTexts(entry.second, element.initForms(entry.second.size()));
  });
  WriteEach(near, out.initNear(near.size()), [](const auto& entry, auto element) {
    const auto& [fields, word, edits] = entry.first;
    WriteTexts(fields, element.initFields(fields.size()));
    element.setWord(TextOf(word));
    element.setEdits(edits);
    WriteEach(entry.second, element.initTerms(entry.second.size()), [](const auto& term, auto place) {
      place.setName(TextOf(term.term));
      place.setWeight(term.boost);
    });
  });
  const auto& [fields, doc_freqs] = survey.statistics;
  WriteEach(fields, out.initFields(fields.size()), [](const auto& entry, auto element) {
    element.setField(TextOf(entry.first));
    element.setDocuments(entry.second.doc_count);
    element.setLength(entry.second.total_length);
  });
  WriteEach(doc_freqs, out.initTerms(doc_freqs.size()), [](const auto& entry, auto element) {
    element.setField(TextOf(entry.first.first));
    element.setTerm(TextOf(entry.first.second));
    element.setDocuments(entry.second);
  });
  out.setLinkBits(survey.links.sum_of_bits);
  out.setLinkCount(survey.links.count);
  out.setNowMillis(survey.now_millis);
}

searcher::Survey ReadSurvey(wire::Survey::Reader in) {
  searcher::Survey survey{.links = {in.getLinkBits(), in.getLinkCount()}, .now_millis = in.getNowMillis()};
  for (const auto each : in.getForms())
    survey.expansions.forms[StringOf(each.getWord())] = ReadTexts(each.getForms());
  for (const auto each : in.getNear()) {
    survey.expansions.near[{ReadTexts(each.getFields()), StringOf(each.getWord()), each.getEdits()}] =
        ReadEach(each.getTerms(),
                 [](auto term) { return searcher::FuzzyTerm{StringOf(term.getName()), term.getWeight()}; });
  }
  auto& [fields, doc_freqs] = survey.statistics;
  for (const auto each : in.getFields())
    fields[StringOf(each.getField())] = {each.getDocuments(), each.getLength()};
  for (const auto each : in.getTerms()) {
    doc_freqs.emplace_hint(doc_freqs.end(), std::pair(StringOf(each.getField()), StringOf(each.getTerm())),
                           each.getDocuments());
  }
  return survey;
}

bool IsSurvey(Phase phase) { return phase == Phase::SURVEY || phase == Phase::SURVEY_WORDS; }

}  // namespace

void WriteQuestion(const Question& question, const ShardNumbers& shards, wire::Question::Builder out) {
  out.setPhase(question.phase);
  out.setTicket(question.ticket);
  out.setDescribesLikely(question.describes_likely);
  WriteTexts(question.words, out.initWords(question.words.size()));
  out.setRelease(question.release);
  out.setShards({shards.data(), shards.size()});
  WriteEach(question.settings, out.initSettings(question.settings.size()),
            [](const auto& setting, auto element) {
              element.setName(TextOf(setting.first));
              element.setValue(TextOf(setting.second));
            });
  WriteRequest(question.request, out.initRequest());
  if (question.phase == Phase::RANK || question.phase == Phase::DESCRIBE)
    WriteSurvey(question.survey, out.initSurvey());
  std::vector<RankedHit> winners;
  for (const RankedHit& hit : question.winners) {
    if (std::binary_search(shards.begin(), shards.end(), hit.address.shard))
      winners.push_back({hit.address, hit.score});
  }
  WriteEach(winners, out.initWinners(winners.size()), WriteRankedHit);
}

Question ReadQuestion(wire::Question::Reader in) {
  const auto read_setting = [](auto each) {
    return std::pair(StringOf(each.getName()), StringOf(each.getValue()));
  };
  return {in.getPhase(),
          StringOf(in.getRelease()),
          ReadEach(in.getSettings(), read_setting),
          ReadRequest(in.getRequest()),
          ReadSurvey(in.getSurvey()),
          ReadEach(in.getWinners(), ReadRankedHit),
          in.getTicket(),
          ReadTexts(in.getWords()),
          in.getDescribesLikely()};
}

void WriteAnswer(Phase phase, Answer answer, wire::Answer::Builder out) {
  if (IsSurvey(phase)) return WriteSurvey(answer.survey, out.initSurvey());
  if (phase == Phase::RANK) {
    searcher::Ranking& ranking = answer.ranking;
    WriteEach(ranking.hits, out.initRanked(ranking.hits.size()), WriteRankedHit);
    answer.results.total = ranking.total;
    answer.results.total_is_exact = ranking.total_is_exact;
    for (auto& counts : ranking.facets) answer.results.facets.push_back({.counts = std::move(counts)});
  }
  WriteResults(answer.results, out.initResults());
  WriteTexts(answer.texts, out.initTexts(answer.texts.size()));
}

Answer ReadAnswer(Phase phase, wire::Answer::Reader in) {
  if (IsSurvey(phase)) return {.survey = ReadSurvey(in.getSurvey())};
  Answer answer{.results = ReadResults(in.getResults()), .texts = ReadTexts(in.getTexts())};
  if (phase != Phase::RANK) return answer;
  answer.ranking = {ReadEach(in.getRanked(), ReadRankedHit), answer.results.total,
                    answer.results.total_is_exact};
  for (Facet& facet : answer.results.facets) answer.ranking.facets.push_back(std::move(facet.counts));
  return answer;
}

}  // namespace nuthatch::rpc
