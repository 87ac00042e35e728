#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace nuthatch::shard {

// Snowball's stemmers for some languages, each applied to the words of its own alphabet. Not thread-safe.
class Stemmers {
 public:
  // `languages` is comma-separated. Throws Error at an unknown one.
  explicit Stemmers(std::string_view languages);

  [[nodiscard]] const std::string& Languages() const { return languages_; }

  // The distinct stems of a folded word, without accents: one for each language that could own the word,
  // or just the word if none could. Empty for identifiers, numbers and unspaced scripts.
  std::vector<std::string> StemsOf(std::string_view word);

 private:
  struct Language {
    std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer;
    int script;
  };

  std::string languages_;
  std::vector<Language> loaded_;
};

}  // namespace nuthatch::shard
