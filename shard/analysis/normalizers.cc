#include "shard/analysis/normalizers.h"

#include <unicode/bytestream.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::shard {
namespace {

const icu::Normalizer2& LoadNormalizer(const icu::Normalizer2* (*load)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = load(status);
  if (U_FAILURE(status)) throw Error(std::string("cannot load ICU's Unicode data: ") + u_errorName(status));
  return *normalizer;
}

}  // namespace

const icu::Normalizer2& CaseFolder() {
  static const icu::Normalizer2& folder = LoadNormalizer(icu::Normalizer2::getNFKCCasefoldInstance);
  return folder;
}

std::string FoldCase(std::string_view text) {
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  CaseFolder().normalizeUTF8(0, text, sink, nullptr, status);
  return folded;
}

std::string WithoutAccents(std::string_view word) {
  if (std::all_of(word.begin(), word.end(), [](unsigned char byte) { return byte < 0x80; })) {
    return std::string(word);
  }
  static const icu::Normalizer2& decomposer = LoadNormalizer(icu::Normalizer2::getNFDInstance);
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString decomposed = decomposer.normalize(icu::UnicodeString::fromUTF8(word), status);
  icu::UnicodeString plain;
  for (int32_t i = 0; i < decomposed.length(); ++i) {
    const bool is_accent = decomposed[i] >= 0x300 && decomposed[i] <= 0x36F;
    if (!is_accent) plain.append(decomposed[i]);
  }
  std::string result;
  return plain.toUTF8String(result);
}

}  // namespace nuthatch::shard
