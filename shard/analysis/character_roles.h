#pragma once

#include <cstdint>

namespace nuthatch::shard {

// The part that a character plays in word breaking.
enum class Role : uint8_t {
  kSeparator,
  kLetter,
  kDigit,
  kConnector,  // The underscore and its kin.
  kMark,       // Belongs to the character before it.
  kUnspaced,   // A letter of a script that does not space its words.
  kEmoji,
  kEndOfText,
};

struct alignas(2) CharacterTraits {
  Role role;
  bool folds_to_itself : 1;
  bool folds_apart : 1;  // Folding never joins it to the character before it.
  bool is_symbol : 1;
  bool known : 1;
};

// From Unicode's properties. Thread-safe.
CharacterTraits TraitsOf(char32_t code);

}  // namespace nuthatch::shard
