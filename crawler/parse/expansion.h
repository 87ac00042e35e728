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

// Goes on through gzip members that follow one another.
Expansion ExpandDeflate(std::string_view packed, DeflateWrapping wrapping, size_t max_bytes);

inline constexpr std::string_view kGzipMagic = "\x1f\x8b";

}  // namespace nuthatch
