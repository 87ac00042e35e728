#include "shard/analysis/stemmers.h"

#include <fmt/core.h>
#include <libstemmer.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <new>

#include "base/error.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "shard/analysis/character_roles.h"
#include "shard/analysis/normalizers.h"

namespace nuthatch::shard {
namespace {

constexpr size_t kMaxStemmedBytes = 64;

UScriptCode ScriptOfLanguage(std::string_view language) {
  constexpr std::pair<std::string_view, UScriptCode> kScripts[] = {
      {"arabic", USCRIPT_ARABIC},    {"armenian", USCRIPT_ARMENIAN}, {"greek", USCRIPT_GREEK},
      {"hindi", USCRIPT_DEVANAGARI}, {"nepali", USCRIPT_DEVANAGARI}, {"russian", USCRIPT_CYRILLIC},
      {"serbian", USCRIPT_CYRILLIC}, {"tamil", USCRIPT_TAMIL},       {"yiddish", USCRIPT_HEBREW}};
  for (const auto& [name, script] : kScripts) {
    if (name == language) return script;
  }
  return USCRIPT_LATIN;
}

void RequireKnownLanguage(std::string_view language) {
  std::string known;
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) {
    if (*name == language) return;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", *name);
  }
  throw Error(fmt::format("index.stem.languages: no stemmer for '{}'; choose from {}", language, known));
}

// The script of the first letter; USCRIPT_INVALID_CODE unless the word is all spaced letters.
UScriptCode ScriptOfWord(std::string_view word) {
  UScriptCode script = USCRIPT_INVALID_CODE;
  for (size_t offset = 0; offset < word.size();) {
    const char32_t code = NextCodePoint(word, offset);
    const Role role = TraitsOf(code).role;
    if (role != Role::kLetter && role != Role::kMark) return USCRIPT_INVALID_CODE;
    UErrorCode status = U_ZERO_ERROR;
    if (script == USCRIPT_INVALID_CODE) script = uscript_getScript(code, &status);
  }
  return script;
}

}  // namespace

Stemmers::Stemmers(std::string_view languages) : languages_(languages) {
  for (const std::string_view entry : Split(languages, ',')) {
    const std::string name = ToLowerAscii(entry);
    RequireKnownLanguage(name);
    loaded_.push_back({{sb_stemmer_new(name.c_str(), "UTF_8"), sb_stemmer_delete}, ScriptOfLanguage(name)});
    if (!loaded_.back().stemmer) throw std::bad_alloc();
  }
}

std::vector<std::string> Stemmers::StemsOf(std::string_view word) {
  std::vector<std::string> stems;
  if (word.size() > kMaxStemmedBytes) return stems;
  const UScriptCode script = ScriptOfWord(word);
  if (script == USCRIPT_INVALID_CODE) return stems;

  for (const Language& language : loaded_) {
    if (language.script != script) continue;
    sb_stemmer* stemmer = language.stemmer.get();
    const sb_symbol* stem = sb_stemmer_stem(stemmer, reinterpret_cast<const sb_symbol*>(word.data()),
                                            static_cast<int>(word.size()));
    if (stem == nullptr) throw std::bad_alloc();
    std::string plain = WithoutAccents(
        {reinterpret_cast<const char*>(stem), static_cast<size_t>(sb_stemmer_length(stemmer))});
    if (!std::ranges::contains(stems, plain)) stems.push_back(std::move(plain));
  }
  if (stems.empty()) stems.push_back(WithoutAccents(word));
  return stems;
}

}  // namespace nuthatch::shard
