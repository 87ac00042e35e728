#pragma once

#include <kj/async-io.h>

#include <string>

// TCP for KJ's event loop. KJ's own kj::Network shuts out reserved ranges such as 240.0.0.0/4, on which some
// clouds put their containers, and in 1.0 it stops the loop while it looks up a name. An address is
// "host:port". Failures are kj::Exceptions.

namespace nuthatch::rpc {

// Tries each of the host's addresses in turn.
kj::Promise<kj::Own<kj::AsyncIoStream>> ConnectTo(kj::LowLevelAsyncIoProvider& io,
                                                  const std::string& address);

// On the host's first address.
kj::Own<kj::ConnectionReceiver> ListenOn(kj::LowLevelAsyncIoProvider& io, const std::string& address);

}  // namespace nuthatch::rpc
