#include "deploy/front/router.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "deploy/front/health.h"
#include "deploy/front/markup.h"
#include "searcher/results_json.h"

namespace nuthatch::deploy {
namespace {

struct PublicPath {
  std::string_view path;
  HttpResponse (*answer)(const Site&, HttpRequest&);
};

constexpr PublicPath kPublicPaths[] = {{"/api/search", AnswerApiSearch},
                                       {"/api/complete", AnswerApiComplete},
                                       {"/api/openapi.json", DescribeApi},
                                       {"/solr/nutch/select", AnswerSolrSelect},
                                       {"/solr/nutch/admin/ping", AnswerSolrPing},
                                       {"/opensearch.xml", DescribeOpenSearch},
                                       {"/rss", AnswerRss},
                                       {"", ShowSearchPage},
                                       {"/cached", ShowCachedPage},
                                       {"/cached/body", ShowCachedBody},
                                       {"/inlinks", ShowInlinks}};

const PublicPath* FindPublicPath(std::optional<std::string_view> path) {
  const auto* found = std::find_if(std::begin(kPublicPaths), std::end(kPublicPaths),
                                   [&](const PublicPath& each) { return each.path == path; });
  return found == std::end(kPublicPaths) ? nullptr : found;
}

bool IsAdminPath(std::string_view path) { return path == "/admin" || path.starts_with("/admin/"); }

std::string HostName(std::string_view authority) {
  return ToLowerAscii(
      authority.substr(0, authority.starts_with('[') ? authority.find(']') + 1 : authority.find(':')));
}

HttpResponse StaticFile(std::string_view name) {
  const std::optional<std::string_view> text = FindAsset(name);
  if (!text || !(name.ends_with(".css") || name.ends_with(".js")))
    throw HttpError(404, "there is nothing here");
  HttpResponse response(name.ends_with(".css") ? "text/css; charset=utf-8" : "text/javascript; charset=utf-8",
                        std::string(*text));
  response.headers = {{"Cache-Control", "max-age=600"}};
  return response;
}

}  // namespace

std::optional<std::string_view> Router::LocalPath(const HttpRequest& request) const {
  std::string_view path = request.path;
  if (path.ends_with('/')) path.remove_suffix(1);
  const std::string& prefix = site_.options.prefix;
  if (!path.starts_with(prefix) || (path.size() > prefix.size() && path[prefix.size()] != '/'))
    return std::nullopt;
  return path.substr(prefix.size());
}

bool Router::IsSearch(const HttpRequest& request) const {
  return FindPublicPath(LocalPath(request)) != nullptr;
}

bool Router::WaitsForHdfs(const HttpRequest& request) const {
  if (!IsRemote(site_.options.crawl)) return false;
  const std::optional<std::string_view> path = LocalPath(request);
  return path == "/cached" || path == "/cached/body" || path == "/inlinks" || path == "/admin/api/crawl";
}

HttpResponse Router::Answer(HttpRequest request) const {
  try {
    RequireOurHost(request);
    const std::optional<std::string_view> path = LocalPath(request);
    if (!path) throw HttpError(404, fmt::format("the service is at {}/", site_.options.prefix));
    return WithHeaders(request, request.is_preflight ? HttpResponse(kTextType, "") : Route(*path, request));
  } catch (...) {
    return Refuse(request, CaughtHttpError());
  }
}

void Router::RequireOurHost(const HttpRequest& request) const {
  const std::string name = HostName(request.host);
  const bool is_address = name.starts_with('[') || name.find_first_not_of("0123456789.") == std::string::npos;
  if (!is_loopback_ || is_address || name == "localhost" || name.ends_with(".localhost")) return;
  for (const std::string& origin : site_.options.public_origins) {
    if (name == HostName(std::string_view(origin).substr(origin.find("//") + 2))) return;
  }
  throw HttpError(
      403,
      fmt::format("this service does not answer to that name; start it with -origin https://{:.200}", name));
}

HttpResponse Router::Route(std::string_view path, HttpRequest& request) const {
  if (const PublicPath* known = FindPublicPath(path)) return known->answer(site_, request);
  if (IsAdminPath(path)) return admin_.Answer(path.substr(6), request);
  if (path.starts_with("/static/")) return StaticFile(path.substr(8));
  if (path == "/health" || path == "/ready") return HealthOf(*log_.View(), path == "/ready");
  if (path == "/metrics")
    return {"text/plain; version=0.0.4; charset=utf-8", log_.Metrics() + ClusterMetrics(*log_.View())};
  throw HttpError(404, "there is nothing here");
}

HttpResponse Router::Refuse(const HttpRequest& request, const HttpError& error) const {
  const std::string_view path = LocalPath(request).value_or("/");
  HttpResponse response(kTextType, Printable(error.what()) + std::string("\n"), error.status());
  if (path.starts_with("/solr/")) {
    response = SolrError(error);
  } else if (path.starts_with("/api/") || IsAdminPath(path)) {
    response = {kJsonType, searcher::RefusalJson(error.what()), error.status()};
  } else if (error.status() != 403 && (path.empty() || path == "/cached" || path == "/inlinks")) {
    response =
        FramedPage(site_, "", R"(<p class="nh-notice" role="alert">)" + MarkupText(error.what()) + "</p>",
                   error.status());
  }
  return WithHeaders(request, std::move(response));
}

HttpResponse Router::WithHeaders(const HttpRequest& request, HttpResponse response) const {
  NamedValues& headers = response.headers;
  if (response.status == 503) headers.emplace_back("Retry-After", "1");
  if (response.status == 401) headers.emplace_back("WWW-Authenticate", "Bearer");
  const std::optional<std::string_view> path = LocalPath(request);
  if (IsAdminPath(path.value_or("")))
    headers.insert(headers.end(), {{"Cache-Control", "no-store"}, {"Referrer-Policy", "no-referrer"}});

  const std::vector<std::string>& allowed = site_.options.cors_origins;
  if (allowed.empty() || FindPublicPath(path) == nullptr) return response;
  headers.emplace_back("Vary", "Origin");
  const auto origin = std::find_if(allowed.begin(), allowed.end(), [&](const std::string& each) {
    return each == "*" || each == request.origin;
  });
  if (origin == allowed.end()) return response;
  headers.emplace_back("Access-Control-Allow-Origin", *origin);
  if (request.is_preflight)
    headers.insert(headers.end(),
                   {{"Access-Control-Allow-Headers", "*"}, {"Access-Control-Max-Age", "3600"}});
  return response;
}

}  // namespace nuthatch::deploy
