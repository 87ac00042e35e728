#pragma once

#include "rpc/broker/backend.h"
#include "rpc/transport/listener.h"
#include "rpc/transport/work_queue.h"

namespace nuthatch::rpc {

// Serves rpc/schema/search_v1.capnp on one connection, calling the backend from the queue's threads.
kj::Promise<void> ServeSearchRpc(kj::AsyncIoStream& stream, kj::Timer& timer, TokenCheck check,
                                 Backend& backend, WorkQueue& queue);

}  // namespace nuthatch::rpc
