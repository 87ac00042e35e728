#pragma once

#include <unicode/normalizer2.h>

#include <string>
#include <string_view>

// Private to shard/analysis, since it exposes ICU.
namespace nuthatch::shard {

// NFKC_Casefold.
const icu::Normalizer2& CaseFolder();

// "café" becomes "cafe". Leaves the vowel signs of Indic scripts, which are not accents.
std::string WithoutAccents(std::string_view word);

}  // namespace nuthatch::shard
