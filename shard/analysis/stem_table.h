#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::shard {

class Stemmers;

// The value of `index.stem.languages` unless set: English, and one language for each other alphabet.
inline constexpr std::string_view kDefaultStemLanguages = "english,russian,greek,arabic,hindi,tamil,armenian";

// Builds the table that leads from a word to its other forms in one segment. Not thread-safe.
class StemTableBuilder {
 public:
  // `languages` is a comma-separated list of Snowball stemmers; throws Error at an unknown one.
  explicit StemTableBuilder(std::string_view languages = kDefaultStemLanguages);
  ~StemTableBuilder();

  // Call with each term of each analyzed field, in any order. Repeats are dropped.
  void Add(std::string_view term);

  // The bytes of the table, which carry their own version and languages.
  [[nodiscard]] std::string Finish();

 private:
  struct Entry {
    uint32_t stem_hash;
    uint32_t form_offset;
  };

  std::unique_ptr<Stemmers> stemmers_;
  std::vector<Entry> entries_;
  std::string forms_;
};

// Reads such a table in place. Thread-safe.
class StemTable {
 public:
  // `bytes` must outlive the table. Throws CorruptError, naming `path`, if they are not a table.
  StemTable(std::string_view bytes, std::string path);

  // Appends the words that share a stem with `word`, accents aside. They may repeat, may include `word`,
  // and may include the bare stem whether or not the segment holds it.
  void AppendForms(std::string_view word, std::vector<std::string>& forms) const;

 private:
  std::string path_;
  std::string_view languages_;
  std::string_view entries_;
  std::string_view forms_;
};

}  // namespace nuthatch::shard
