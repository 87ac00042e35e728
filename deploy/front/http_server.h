#pragma once

#include <kj/async-io.h>

#include <functional>
#include <memory>

#include "deploy/front/http.h"
#include "rpc/client/buffered_stream.h"

namespace kj {
class HttpHeaderTable;
}

namespace nuthatch::deploy {

// HTTP/1.1 on KJ, with limits on a request's size and time. Belongs to one event loop.
class HttpServer {
 public:
  using Handler = std::function<kj::Promise<HttpResponse>(HttpRequest)>;

  HttpServer(kj::Timer& timer, Handler handler);
  ~HttpServer();

  // Serves one connection by HTTP, unless its first byte is not a letter: then `other` serves it.
  kj::Promise<void> Serve(rpc::BufferedStream& stream, std::function<kj::Promise<void>()> other);

 private:
  kj::Timer& timer_;
  Handler handler_;
  std::unique_ptr<kj::HttpHeaderTable> table_;
};

}  // namespace nuthatch::deploy
