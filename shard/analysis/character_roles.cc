#include "shard/analysis/character_roles.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <atomic>

#include "shard/analysis/normalizers.h"

namespace nuthatch::shard {
namespace {

bool IsUnspaced(UChar32 code) {
  for (const UScriptCode script :
       {USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL, USCRIPT_BOPOMOFO, USCRIPT_YI}) {
    if (uscript_hasScript(code, script) && !uscript_hasScript(code, USCRIPT_LATIN)) return true;
  }
  return u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

Role RoleOf(UChar32 code) {
  constexpr UChar32 kLetterApostrophe = 0x2BC;  // People type it as ', so it must break words as that does.
  if (code == kLetterApostrophe) return Role::kSeparator;
  const uint32_t category = U_GET_GC_MASK(code);
  if (category & (U_GC_L_MASK | U_GC_NL_MASK)) return IsUnspaced(code) ? Role::kUnspaced : Role::kLetter;
  if (category & U_GC_ND_MASK) return Role::kDigit;
  if (category & U_GC_PC_MASK) return Role::kConnector;
  if (category & U_GC_M_MASK) return Role::kMark;
  if (u_hasBinaryProperty(code, UCHAR_EMOJI_PRESENTATION)) return Role::kEmoji;
  return Role::kSeparator;
}

CharacterTraits LookUpTraits(UChar32 code) {
  CharacterTraits traits{};
  traits.role = RoleOf(code);
  traits.folds_to_itself = !u_hasBinaryProperty(code, UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED);
  traits.folds_apart = CaseFolder().hasBoundaryBefore(code);
  traits.is_symbol = u_charType(code) == U_OTHER_SYMBOL;
  traits.known = true;
  return traits;
}

}  // namespace

CharacterTraits TraitsOf(char32_t code) {
  // Filled as characters are met: filling it all would take longer than a search.
  static std::atomic<CharacterTraits> basic_plane[0x10000];
  if (code >= std::size(basic_plane)) return LookUpTraits(static_cast<UChar32>(code));
  CharacterTraits traits = basic_plane[code].load(std::memory_order_relaxed);
  if (!traits.known) {
    traits = LookUpTraits(static_cast<UChar32>(code));
    basic_plane[code].store(traits, std::memory_order_relaxed);
  }
  return traits;
}

}  // namespace nuthatch::shard
