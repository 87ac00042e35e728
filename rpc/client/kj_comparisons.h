// Cap'n Proto 0.9 counts on C++20 to derive these from their mirror images, which a later correction of the
// standard (P2468) forbids. Its own headers need them, so the build includes this one first.

#pragma once

#include <kj/string.h>

namespace kj {

inline bool operator==(const char* a, const StringPtr& b) { return b == StringPtr(a); }
inline bool operator!=(const char* a, const StringPtr& b) { return b != StringPtr(a); }

}  // namespace kj
