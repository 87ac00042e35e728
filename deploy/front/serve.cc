#include "deploy/front/serve.h"

#include <fmt/core.h>

#include "deploy/front/http_server.h"
#include "deploy/front/router.h"
#include "rpc/broker/search_service.h"
#include "rpc/transport/credentials.h"

namespace nuthatch::deploy {

void Serve(const ServeOptions& options, const Config& config) {
  const std::string search_token = rpc::ReadToken(config, "search");
  const std::string set_token = rpc::ReadToken(config, "admin");
  const std::string admin_token = set_token.empty() ? rpc::NewToken() : set_token;
  rpc::Listener listener(options.address, config);
  const std::unique_ptr<rpc::Backend> backend = options.servers_file.empty()
                                                    ? rpc::OpenLocalBackend(options.index, config)
                                                    : rpc::OpenBroker(options.servers_file, config);
  QueryLog log(*backend);
  Admin admin(options, config, log, admin_token);
  const Router router({options, log, *backend, listener.has_tls()}, admin, log, listener.is_loopback());
  rpc::WorkQueue searches(config.Int("serve.threads", static_cast<int64_t>(backend->Concurrency()), 1, 4096),
                          config.Int("serve.queue", 1024, 0), [&log] { log.CountShed(); });
  rpc::WorkQueue hdfs_reads(8, 64);
  rpc::WorkQueue others(4, 256);

  HttpServer http(listener.timer(), [&](HttpRequest request) {
    const auto refuse =
        [&router, head = HttpRequest{.path = request.path, .origin = request.origin}](kj::Exception&& error) {
          return router.Refuse(head, {503, rpc::CauseOf(error)});
        };
    rpc::WorkQueue& queue = router.WaitsForHdfs(request) ? hdfs_reads
                            : router.IsSearch(request)   ? searches
                                                         : others;
    return queue
        .Run([&router, request = std::move(request)]() mutable { return router.Answer(std::move(request)); })
        .catch_(kj::cp(refuse));
  });

  const std::string base =
      fmt::format("http{}://{}{}", listener.has_tls() ? "s" : "", listener.address(), options.prefix);
  // A token that the user has set is theirs to keep out of logs.
  fmt::print("Search: {0}/\nAdmin:  {0}/admin{1}\nRPC:    {2}\n", base,
             set_token.empty() ? "?token=" + admin_token : "",
             listener.is_loopback() || !search_token.empty()
                 ? listener.address()
                 : "off, as this is not loopback; " + rpc::TokenAdvice("search"));
  std::fflush(stdout);
  listener.Run([&](rpc::BufferedStream& stream) {
    return http.Serve(stream, [&] {
      return ServeSearchRpc(stream, listener.timer(),
                            rpc::TokenCheck(search_token, !listener.is_loopback(), "search"), log, searches);
    });
  });
}

}  // namespace nuthatch::deploy
