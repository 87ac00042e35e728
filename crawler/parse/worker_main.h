#pragma once

namespace nuthatch {

// The whole life of a parser worker: serves the socket on standard input until it closes. Returns the exit
// code.
int RunParserWorker();

}  // namespace nuthatch
