#pragma once

#include "rpc/transport/work_queue.h"
#include "searcher/query_error.h"

namespace nuthatch::rpc {

// Runs `work` on the queue, and gives its value to `write` with the call's results. A QueryError becomes
// their refusal instead.
template <typename Context, typename Work, typename Write>
kj::Promise<void> AnswerOrRefuse(WorkQueue& queue, Context context, Work work, Write write) {
  struct Outcome {
    decltype(work()) value;
    std::string refusal;
  };
  context.releaseParams();
  // NOLINTNEXTLINE(performance-unnecessary-value-param): KJ hands it over.
  const auto respond = [context, write](Outcome outcome) mutable {
    if (!outcome.refusal.empty()) return context.getResults().setRefusal(outcome.refusal);
    write(std::move(outcome.value), context.getResults());
  };
  return queue
      .Run([work = std::move(work)]() -> Outcome {
        try {
          return {work()};
        } catch (const searcher::QueryError& error) {
          return {.refusal = error.what()};
        }
      })
      .then(kj::cp(respond));
}

}  // namespace nuthatch::rpc
