#pragma once

#include <cstdint>

#include "crawler/read/db_reader.h"

namespace nuthatch {

// Answers each line that a client sends to the loopback `port`, and never returns. Unless `keep_open`, a
// connection ends after one answer. `describe` is called by one thread at a time.
[[noreturn]] void ServeLines(uint16_t port, bool keep_open, const UrlDescriber& describe);

}  // namespace nuthatch
