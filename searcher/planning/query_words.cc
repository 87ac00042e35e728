#include "searcher/planning/query_words.h"

#include <unicode/brkiter.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/utf8.h"
#include "searcher/syntax/query.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

// Characters that follow each other with no space, and the pairs that they form.
struct UnspacedRun {
  std::vector<std::string> characters;
  int32_t position = 0;

  [[nodiscard]] std::string PairAt(size_t i) const { return characters[i] + characters[i + 1]; }
};

bool HasScript(std::string_view character, UScriptCode script) {
  size_t offset = 0;
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(NextCodePoint(character, offset)), &status) == script;
}

icu::BreakIterator& WordBreakerOfThisThread() {
  thread_local const std::unique_ptr<icu::BreakIterator> breaker = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> made(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    if (U_FAILURE(status))
      throw Error(std::string("cannot load ICU's word dictionary: ") + u_errorName(status));
    return made;
  }();
  return *breaker;
}

// For each character, whether a word ends with it.
std::vector<bool> DictionaryWordEnds(const UnspacedRun& run, std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer utext(
      utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
  icu::BreakIterator& breaker = WordBreakerOfThisThread();
  breaker.setText(utext.getAlias(), status);
  std::vector<bool> ends;
  ends.reserve(run.characters.size());
  int32_t offset = 0;
  for (const std::string& character : run.characters) {
    ends.push_back(breaker.isBoundary(offset += static_cast<int32_t>(character.size())));
  }
  return ends;
}

// Korean spaces its words, but joins particles to them and writes compounds with or without a space. So the
// ending is optional, and only the pairs at either end of the stem are required.
void AddKoreanWords(const UnspacedRun& run, std::string_view text, std::vector<QueryWord>& words) {
  constexpr std::string_view kEndings[] = {"합니다", "에서", "으로", "에게", "부터", "까지", "하기", "하는",
                                           "하다",   "을",   "를",   "이",   "가",   "은",   "는",   "의",
                                           "에",     "와",   "과",   "도",   "로",   "만"};
  size_t stem = run.characters.size();
  for (const std::string_view ending : kEndings) {
    const size_t length = CodePoints(ending).size();
    if (!text.ends_with(ending) || stem < length + 2) continue;
    stem -= length;
    break;
  }
  for (size_t i = 0; i + 1 < run.characters.size(); ++i)
    words.push_back({run.PairAt(i), i == 0 || i + 2 == stem});
}

void AddDictionaryWords(const UnspacedRun& run, std::string_view text, std::vector<QueryWord>& words) {
  const size_t size = run.characters.size();
  const size_t first_word = words.size();
  const std::vector<bool> ends = DictionaryWordEnds(run, text);
  for (size_t i = 0; i < size; ++i) {
    const std::string& character = run.characters[i];
    if (ends[i] && (i == 0 || ends[i - 1])) {
      const bool is_particle = character == "的" || HasScript(character, USCRIPT_HIRAGANA);
      words.push_back({character, !is_particle});
    }
    if (i + 1 < size) words.push_back({run.PairAt(i), !ends[i]});
  }
  const auto added = words.begin() + static_cast<ptrdiff_t>(first_word);
  if (std::none_of(added, words.end(), [](const QueryWord& word) { return word.required; })) {
    for (auto word = added; word != words.end(); ++word) word->required = true;
  }
}

void AddRun(UnspacedRun& run, QueryText& result) {
  const size_t size = run.characters.size();
  std::string text;
  for (const std::string& character : run.characters) text += character;
  if (size == 1 || size == 2) {
    result.words.push_back({text});
    result.phrase.push_back({{text}, run.position});
  } else if (size > 2) {
    const bool is_korean = HasScript(run.characters[0], USCRIPT_HANGUL);
    (is_korean ? AddKoreanWords : AddDictionaryWords)(run, text, result.words);
    for (size_t i = 0; i + 1 < size; ++i)
      result.phrase.push_back({{run.PairAt(i)}, run.position + static_cast<int32_t>(i)});
  }
  run.characters.clear();
}

}  // namespace

void QueryText::Extend(const QueryText& next) {
  for (const PhraseWord& word : next.phrase) phrase.push_back({word.forms, word.position + length});
  length += next.length;
}

QueryText AnalyzeQueryText(std::string_view text) {
  QueryText result;
  UnspacedRun run;
  bool run_goes_on = false;
  shard::Tokenizer tokenizer(text);
  for (shard::Token token; tokenizer.Next(token);) {
    const bool was_going_on = std::exchange(run_goes_on, token.kind == shard::TokenKind::kPair);
    if (run_goes_on) continue;
    if (!was_going_on) AddRun(run, result);
    CheckWordCount(token.position + 1);
    const int32_t position = result.length++;
    if (token.kind == shard::TokenKind::kCharacter) {
      if (run.characters.empty()) run.position = position;
      run.characters.emplace_back(token.term);
    } else {
      result.words.push_back({std::string(token.term)});
      result.phrase.push_back({{std::string(token.term)}, position});
    }
  }
  AddRun(run, result);
  return result;
}

}  // namespace nuthatch::searcher
