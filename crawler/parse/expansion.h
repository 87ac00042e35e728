#pragma once

#include <functional>
#include <string>
#include <string_view>

// Decompresses strangers' bytes within a bound, and keeps what came out before any fault.

namespace nuthatch {

struct Expansion {
  enum class State { kUnfinished, kWhole, kDamaged };

  std::string bytes;  // One more than the limit if they went past it.
  State state = State::kUnfinished;
};

// Takes from `packed`, and lowers `room` by what it writes.
using ExpansionStep = std::function<Expansion::State(std::string_view& packed, char* into, size_t& room)>;

Expansion Expand(std::string_view packed, size_t max_bytes, const ExpansionStep& step);

enum class DeflateWrapping { kNone, kZlib, kGzip };

// Each step is for one stream, and goes on through gzip members or zstd frames that follow one another.
ExpansionStep DeflateStep(DeflateWrapping wrapping);
ExpansionStep BrotliStep();
ExpansionStep ZstdStep();

inline Expansion ExpandDeflate(std::string_view packed, DeflateWrapping wrapping, size_t max_bytes) {
  return Expand(packed, max_bytes, DeflateStep(wrapping));
}

bool HasZlibHeader(std::string_view packed);

inline constexpr std::string_view kGzipMagic = "\x1f\x8b";
inline constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

// Of one HTTP body.
inline constexpr size_t kMaxCodings = 5;

}  // namespace nuthatch
