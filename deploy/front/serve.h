#pragma once

#include "deploy/front/site.h"

namespace nuthatch::deploy {

// Serves HTTP and RPC on one port, and never returns. Prints its links once it listens.
[[noreturn]] void Serve(const ServeOptions& options, const Config& config);

}  // namespace nuthatch::deploy
