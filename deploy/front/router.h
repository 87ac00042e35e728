#pragma once

#include "deploy/front/admin.h"
#include "deploy/front/site.h"

namespace nuthatch::deploy {

// Leads each request to its handler, and makes each failure an answer in that path's form. Thread-safe.
class Router {
 public:
  // On loopback, a request for a name that is not ours is refused: it may be a page that has rebound its own.
  Router(Site site, Admin& admin, const QueryLog& log, bool is_loopback)
      : site_(site), admin_(admin), log_(log), is_loopback_(is_loopback) {}

  // Whether it searches. The others must not wait behind those that do.
  bool IsSearch(const HttpRequest& request) const;

  // Whether it reads a crawl on HDFS, which may take long. No others must wait behind those that do.
  bool WaitsForHdfs(const HttpRequest& request) const;

  HttpResponse Answer(HttpRequest request) const;

  // `request` need only have its path and origin.
  HttpResponse Refuse(const HttpRequest& request, const HttpError& error) const;

 private:
  // Less the prefix and a final slash. Empty for a path outside the prefix.
  std::optional<std::string_view> LocalPath(const HttpRequest& request) const;
  void RequireOurHost(const HttpRequest& request) const;
  HttpResponse Route(std::string_view path, HttpRequest& request) const;
  HttpResponse WithHeaders(const HttpRequest& request, HttpResponse response) const;

  Site site_;
  Admin& admin_;
  const QueryLog& log_;
  bool is_loopback_;
};

}  // namespace nuthatch::deploy
