#pragma once

#include <deque>
#include <optional>

#include "base/config.h"
#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/host_schedule.h"
#include "crawler/fetch/http_client.h"
#include "crawler/fetch/resolver.h"
#include "crawler/fetch/rest_log.h"
#include "crawler/fetch/sites.h"
#include "crawler/parse/memory_budget.h"
#include "crawler/parse/worker_process.h"

namespace nuthatch {

// All that carries over from one round to the next.
struct FetchSession {
  explicit FetchSession(Config settings);

  Config config;
  FetchOptions options;
  LinkRules link_rules;
  MemoryBudget budget;
  std::deque<WorkerProcess> workers;
  HttpClient client;
  Resolver resolver;
  Sites sites;
  std::optional<RestLog> rest_log;  // The latest round's.
  HostSchedule schedule;
};

}  // namespace nuthatch
