#pragma once

#include "base/error.h"

namespace nuthatch::searcher {

// A request that is malformed or beyond a limit. The index is sound and other requests may follow.
class QueryError : public Error {
 public:
  using Error::Error;
};

}  // namespace nuthatch::searcher
