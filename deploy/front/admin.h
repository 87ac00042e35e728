#pragma once

#include <mutex>
#include <thread>

#include "base/config.h"
#include "deploy/crawl/crawl_status.h"
#include "deploy/front/query_log.h"
#include "deploy/front/site.h"
#include "deploy/placing/deployer.h"

namespace nuthatch::deploy {

// The dashboard and its API. The API takes the token only in a header, which no other site can make a browser
// send, whatever name it gives this server. Thread-safe.
class Admin {
 public:
  Admin(const ServeOptions& options, const Config& config, const QueryLog& log, std::string token);

  // `path` is what follows "/admin".
  HttpResponse Answer(std::string_view path, HttpRequest& request);

 private:
  struct Action {
    std::string name;
    std::string_view state = "none";
    std::string message;
  };

  HttpResponse Page(bool is_admitted) const;
  std::string StatusJson();
  DeployRequest RequestFor(std::string_view action, Parameters& given) const;
  void Start(std::string_view action, const DeployRequest& request);

  const ServeOptions& options_;
  const Config& config_;
  const QueryLog& log_;
  std::string token_;
  CrawlStatusReader crawl_;
  std::mutex mutex_;
  Action action_;
  std::jthread worker_;
};

}  // namespace nuthatch::deploy
