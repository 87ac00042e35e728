#include "deploy/front/admin.h"

#include <fmt/core.h>

#include "base/progress.h"
#include "base/quoting.h"
#include "deploy/front/markup.h"
#include "rpc/transport/addresses.h"
#include "rpc/transport/credentials.h"

namespace nuthatch::deploy {

Admin::Admin(const ServeOptions& options, const Config& config, const QueryLog& log, std::string token)
    : options_(options),
      config_(config),
      log_(log),
      token_(std::move(token)),
      crawl_(options.crawl, config) {}

HttpResponse Admin::Answer(std::string_view path, HttpRequest& request) {
  const bool has_header = rpc::TokensMatch(request.authorization, "Bearer " + token_);
  if (path.empty())
    return Page(has_header || rpc::TokensMatch(request.parameters.Text("token").value_or(""), token_));
  if (!has_header) throw HttpError(401, "this needs the admin token, as \"Authorization: Bearer TOKEN\"");
  if (path == "/api/status") return {kJsonType, StatusJson()};
  if (path == "/api/crawl") return {kJsonType, options_.crawl.empty() ? "null" : crawl_.Json()};
  if (!path.starts_with("/api/")) throw HttpError(404, "there is nothing here");
  const DeployRequest deploy = RequestFor(path.substr(5), request.parameters);
  if (!request.is_post) throw HttpError(405, "an action needs POST");
  Start(path.substr(5), deploy);
  return {kJsonType, StatusJson()};
}

// The page holds no data, so a browser that has kept the token can use it whatever its status.
HttpResponse Admin::Page(bool is_admitted) const {
  HttpResponse response(kHtmlType, FillTemplate(*FindAsset("admin.html"), {{"prefix", options_.prefix}}),
                        is_admitted ? 200 : 401);
  response.security_policy =
      "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  return response;
}

std::string Admin::StatusJson() {
  const std::shared_ptr<const rpc::ClusterView> view = log_.View();
  const std::string nodes = JsonArray(view->nodes, [](const rpc::NodeReport& node) {
    return fmt::format(R"({{"address":{},"problem":{},"status":{}}})", JsonString(node.address),
                       JsonString(node.problem), node.status ? ToJson(*node.status) : "null");
  });
  const std::lock_guard lock(mutex_);
  return fmt::format(
      R"({{"generation":{},"documents":{},"missing_shards":{},"deployment":{},"nodes":{},"queries":{},)"
      R"("is_cluster":{},"has_index":{},"action":{{"name":"{}","state":"{}","message":{}}}}})",
      view->manifest.generation, view->manifest.LiveDocuments(), JsonArray(view->MissingShards(), JsonString),
      ToJson(view->deployment), nodes, log_.Json(), !options_.servers_file.empty(), !options_.index.empty(),
      action_.name, action_.state, JsonString(action_.message));
}

DeployRequest Admin::RequestFor(std::string_view action, Parameters& given) const {
  DeployRequest request{.servers_file = options_.servers_file,
                        .rollback = action == "rollback",
                        .only_plan = given.Bool("plan", false)};
  if (action == "deploy") {
    if (options_.index.empty()) throw HttpError(409, "serve needs -crawl or -index to know what to deploy");
    request.index = options_.index;
  } else if (action == "drain" || action == "restore") {
    (action == "drain" ? request.drain : request.restore).push_back(given.Text("node").value_or(""));
  } else if (action != "rebalance" && action != "rollback") {
    throw HttpError(404, "there is no such action");
  }
  given.RequireNoMore();
  if (options_.servers_file.empty())
    throw HttpError(409, "there are no nodes: this process follows its index by itself");
  return request;
}

void Admin::Start(std::string_view action, const DeployRequest& request) {
  const std::lock_guard lock(mutex_);
  if (action_.state == "running") throw HttpError(409, action_.name + " is still under way");
  action_ = {request.only_plan ? "plan" : std::string(action), "running"};
  worker_ = std::jthread([this, request] {
    Action outcome{.state = "done"};
    try {
      outcome.message = Deploy(request, config_);
    } catch (const std::exception& error) {
      outcome = {.state = "failed", .message = error.what()};
      Warn(outcome.message);
    }
    const std::lock_guard held(mutex_);
    action_.state = outcome.state;
    action_.message = std::move(outcome.message);
  });
}

}  // namespace nuthatch::deploy
