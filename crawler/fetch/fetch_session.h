#pragma once

#include <deque>
#include <list>
#include <optional>

#include "base/config.h"
#include "base/directory.h"
#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/host_schedule.h"
#include "crawler/fetch/http_client.h"
#include "crawler/fetch/resolver.h"
#include "crawler/fetch/rest_log.h"
#include "crawler/fetch/sites.h"
#include "crawler/parse/memory_budget.h"
#include "crawler/parse/worker_process.h"

namespace nuthatch {

class FetchTask;

// A request that has been sent, and that no round has dealt with yet.
struct Exchange {
  HostSchedule::Turn turn;
  bool is_wanted = true;  // By the present round.
  int64_t ended = 0;
  HttpResponse response;
};

// All that carries over from one round to the next.
struct FetchSession {
  explicit FetchSession(Config settings);

  Config config;
  FetchOptions options;
  LinkRules link_rules;
  MemoryBudget budget;
  std::deque<WorkerProcess> workers;
  std::optional<ScratchDirectory> spill;  // For bodies that may outlast a round.
  uint64_t spill_count = 0;
  std::list<Exchange> in_flight;
  std::list<Exchange> answered;
  std::list<FetchRequest> under_way;  // Redirects and repeats that the last round left unsent.
  std::list<FetchRequest> postponed;  // Redirects that a head start met.
  FetchTask* task = nullptr;          // The latest round's.
  HttpClient client;
  Resolver resolver;
  Sites sites;
  std::optional<RestLog> rest_log;  // The latest round's.
  HostSchedule schedule;
};

}  // namespace nuthatch
