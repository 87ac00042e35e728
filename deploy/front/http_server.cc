#include "deploy/front/http_server.h"

#include <kj/compat/http.h>

#include <utility>

#include "base/strings.h"

namespace nuthatch::deploy {
namespace {

constexpr kj::Duration kRequestTime = 10 * kj::SECONDS;
constexpr kj::Duration kResponseTime = 120 * kj::SECONDS;
constexpr kj::Duration kIdleTime = 75 * kj::SECONDS;
constexpr uint64_t kMostBodyBytes = 256 << 10;

const char* StatusText(int status) {
  switch (status) {
    case 200:
      return "OK";
    case 308:
      return "Permanent Redirect";
    case 401:
      return "Unauthorized";
    case 403:
      return "Forbidden";
    case 404:
      return "Not Found";
    case 405:
      return "Method Not Allowed";
    case 409:
      return "Conflict";
    case 413:
      return "Content Too Large";
    case 503:
      return "Service Unavailable";
    default:
      return status < 500 ? "Bad Request" : "Internal Server Error";
  }
}

}  // namespace

class HttpServer::Service final : public kj::HttpService {
 public:
  Service(kj::Timer& timer, Handler handler)
      : timer_(timer),
        handler_(std::move(handler)),
        server_(timer, table_, *this, {.headerTimeout = kRequestTime, .pipelineTimeout = kIdleTime}) {}

  kj::Promise<void> Serve(rpc::BufferedStream& stream, std::function<kj::Promise<void>()> other) {
    return timer_.timeoutAfter(kRequestTime, stream.Peek())
        .then([this, &stream, other = std::move(other)](char first) {
          return IsAsciiAlpha(first) ? server_.listenHttpCleanDrain(stream).ignoreResult() : other();
        });
  }

  kj::Promise<void> request(kj::HttpMethod method, kj::StringPtr url, const kj::HttpHeaders& headers,
                            kj::AsyncInputStream& body, Response& response) override {
    return Answer(method, url, headers, body).then([this, &response](HttpResponse answer) {
      return Send(std::move(answer), response);
    });
  }

 private:
  kj::Promise<HttpResponse> Answer(kj::HttpMethod method, kj::StringPtr url, const kj::HttpHeaders& headers,
                                   kj::AsyncInputStream& body) {
    HttpRequest request{.is_post = method == kj::HttpMethod::POST,
                        .is_preflight = method == kj::HttpMethod::OPTIONS};
    if (!request.is_post && !request.is_preflight && method != kj::HttpMethod::GET &&
        method != kj::HttpMethod::HEAD) {
      return HttpResponse(kTextType, "only GET, HEAD and POST are supported\n", 405);
    }
    std::string body_type;
    headers.forEach([&](kj::StringPtr name, kj::StringPtr value) {
      for (const auto& [wanted, into] : {std::pair("Host", &request.host),
                                         {"Origin", &request.origin},
                                         {"Authorization", &request.authorization},
                                         {"Content-Type", &body_type}}) {
        if (EqualsIgnoreCase(name.cStr(), wanted)) *into = value.cStr();
      }
    });
    const std::string_view target(url.begin(), url.size());
    const size_t mark = std::min(target.find('?'), target.size());
    request.path = target.substr(0, mark);
    std::string query(target.substr(std::min(mark + 1, target.size())));
    if (!request.is_post || body.tryGetLength().orDefault(1) == 0) return Handle(std::move(request), query);

    if (body.tryGetLength().orDefault(0) > kMostBodyBytes)
      return HttpResponse(kTextType, "the body is over 256 KiB\n", 413);
    if (!StartsWithIgnoreCase(body_type, "application/x-www-form-urlencoded")) {
      return HttpResponse(kTextType, "a body must be application/x-www-form-urlencoded\n", 400);
    }
    const auto refuse = [](kj::Exception&&) -> kj::Promise<HttpResponse> {
      return HttpResponse(kTextType, "the body is over 256 KiB, malformed or too slow\n", 400);
    };
    return timer_.timeoutAfter(kRequestTime, body.readAllText(kMostBodyBytes + 1))
        .then([this, request = std::move(request), query = std::move(query)](
                  kj::String form) mutable { return Handle(std::move(request), query + '&' + form.cStr()); },
              kj::cp(refuse));
  }

  kj::Promise<HttpResponse> Handle(HttpRequest request, std::string_view parameters) {
    try {
      request.parameters.Parse(parameters);
    } catch (const HttpError& error) {
      return HttpResponse(kTextType, error.what(), error.status());
    }
    return handler_(std::move(request));
  }

  kj::Promise<void> Send(HttpResponse answer, Response& response) {
    kj::HttpHeaders headers(table_);
    headers.set(kj::HttpHeaderId::CONTENT_TYPE, answer.type);
    headers.add("X-Content-Type-Options", "nosniff");
    if (!answer.security_policy.empty()) headers.add("Content-Security-Policy", answer.security_policy);
    for (const auto& [name, value] : answer.headers) headers.add(kj::StringPtr(name), kj::StringPtr(value));
    auto out = response.send(answer.status, StatusText(answer.status), headers, answer.body.size());
    auto body = kj::heap<std::string>(std::move(answer.body));
    auto written = out->write(body->data(), body->size());
    return timer_.timeoutAfter(kResponseTime, kj::mv(written)).attach(kj::mv(out), kj::mv(body));
  }

  kj::Timer& timer_;
  Handler handler_;
  kj::HttpHeaderTable table_;
  kj::HttpServer server_;
};

HttpServer::HttpServer(kj::Timer& timer, Handler handler)
    : service_(std::make_unique<Service>(timer, std::move(handler))) {}

HttpServer::~HttpServer() = default;

kj::Promise<void> HttpServer::Serve(rpc::BufferedStream& stream, std::function<kj::Promise<void>()> other) {
  return service_->Serve(stream, std::move(other));
}

}  // namespace nuthatch::deploy
