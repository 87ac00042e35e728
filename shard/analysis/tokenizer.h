#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::shard {

// Raised whenever some text would give other terms or positions. The manifest records it.
inline constexpr int kAnalyzerVersion = 1;

// A longer word is cut, between characters, to this many bytes.
inline constexpr size_t kMaxTermBytes = 255;

enum class Role : uint8_t;

enum class TokenKind : uint8_t {
  kWord,
  kCharacter,  // One character of a script that does not space its words.
  kPair,       // That character and the next. Follows the kCharacter token and shares its position.
};

struct Token {
  std::string_view term;  // Well-formed UTF-8, never empty, no U+0000. Valid until the next call to Next.
  uint32_t position = 0;  // From 0, rising by one with each token that is not a kPair.
  uint32_t begin = 0;     // The bytes of the text that the token came from.
  uint32_t end = 0;
  TokenKind kind = TokenKind::kWord;
};

// Cuts UTF-8 text into terms, for indexing and for queries alike.
//
// Text is folded by NFKC_Casefold. A word is a run of letters, digits, marks and underscores, as in
// UAX #29, except that a full stop joins digits only and other punctuation joins nothing: `pg_dump` and
// `3.14` are one term, `os.path.join` is three. `C++` and `C#` keep their signs. Chinese, Japanese, Korean,
// Thai, Lao, Khmer and Burmese give each character and each adjacent pair, so no term depends on a
// dictionary. Ill-formed bytes separate words.
//
// A field's length, for BM25, is its last position plus one. Not thread-safe; cheap to make.
class Tokenizer {
 public:
  // `text` must outlive the tokenizer and be under 2 GiB.
  explicit Tokenizer(std::string_view text) : text_(text) {}

  // False at the end of the text.
  bool Next(Token& token);

 private:
  // One character after folding, and the bytes that it came from.
  struct Folded {
    char32_t code;
    uint32_t begin;
    uint32_t end;
    Role role;
  };

  bool NextAsciiWord(Token& token);
  bool NextFolded(Token& token);
  void TakeWord(Token& token);
  void TakeCharacter(Token& token);
  size_t AppendCluster();
  void AppendToTerm(char32_t code);
  Folded Ahead(size_t distance);
  void FoldMore();

  std::string_view text_;
  size_t cursor_ = 0;
  uint32_t next_position_ = 0;
  std::vector<Folded> folded_;  // Read from the text; those from `taken_` on are in no token yet.
  size_t taken_ = 0;
  Token pending_pair_;
  size_t term_size_ = 0;
  char term_[kMaxTermBytes + 4] = {};
};

// The text under NFKC_Casefold, not cut into words.
std::string FoldCase(std::string_view text);

}  // namespace nuthatch::shard
