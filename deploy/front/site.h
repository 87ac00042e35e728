#pragma once

#include <string>
#include <vector>

#include "deploy/front/http.h"
#include "rpc/broker/backend.h"

namespace nuthatch::deploy {

inline constexpr int32_t kMostHitsOverHttp = 10000;  // In one answer.

struct ServeOptions {
  std::string address;
  std::string servers_file;  // Empty to search `index` in this process.
  std::string index;         // With servers, what the dashboard deploys, if anything.
  std::string crawl;         // For cached pages, inlinks and the crawl's status, if any.
  std::string prefix;        // Empty, or a path such as "/search".
  std::string title = "Search";
  std::string page_template;                // Its text; empty for ours.
  std::vector<std::string> public_origins;  // By which a proxy's users reach us.
  std::vector<std::string> cors_origins;    // May hold "*".
};

// What the handlers share. Each is thread-safe, and throws what CaughtHttpError knows.
struct Site {
  const ServeOptions& options;
  rpc::Backend& backend;   // Counts its searches.
  rpc::Backend& unlogged;  // For our own look-ups.
  bool has_tls = false;

  // Such as "https://example.org/search".
  std::string BaseUrl(const HttpRequest& request) const {
    if (!options.public_origins.empty()) return options.public_origins[0] + options.prefix;
    return (has_tls ? "https://" : "http://") + request.host + options.prefix;
  }
};

// api.cc
HttpResponse AnswerApiSearch(const Site& site, HttpRequest& request);
HttpResponse AnswerApiComplete(const Site& site, HttpRequest& request);
HttpResponse DescribeApi(const Site& site, HttpRequest& request);

// solr.cc
HttpResponse AnswerSolrSelect(const Site& site, HttpRequest& request);
HttpResponse AnswerSolrPing(const Site& site, HttpRequest& request);
HttpResponse SolrError(const HttpError& error);

// feeds.cc
HttpResponse DescribeOpenSearch(const Site& site, HttpRequest& request);
HttpResponse AnswerRss(const Site& site, HttpRequest& request);

// search_page.cc
HttpResponse ShowSearchPage(const Site& site, HttpRequest& request);
// The page's template around `content`, which is markup.
HttpResponse FramedPage(const Site& site, std::string_view query, std::string content, int status = 200);

// page_views.cc
HttpResponse ShowCachedPage(const Site& site, HttpRequest& request);
HttpResponse ShowCachedBody(const Site& site, HttpRequest& request);
HttpResponse ShowInlinks(const Site& site, HttpRequest& request);

}  // namespace nuthatch::deploy
