#pragma once

#include "base/error.h"

namespace nuthatch {

// For readers that take no lock. Gives what `read` returns, or throws its Error, from a call during which
// `version` has stayed the same.
template <typename Version, typename Read>
auto ReadSteadily(Version version, Read read) {
  while (true) {
    const auto before = version();
    try {
      auto result = read();
      if (version() == before) return result;
    } catch (const Error&) {
      if (version() == before) throw;
    }
  }
}

}  // namespace nuthatch
