#pragma once

#include <tuple>

#include "base/config.h"
#include "base/pack.h"
#include "mapreduce/job.h"

// How a job's tasks are made again in another process.
//
//   void DefineCount(Job& job, const Config& config, const CountOptions& options, int64_t now) {
//     const Filter& filter = job.Keep(Filter(config));
//     job.make_mapper = [&, now](const MapTask&) { return std::make_unique<Counter>(filter, options, now); };
//     ...
//   }
//   SetTasks<DefineCount>(job, config, options, NowMillis());

namespace nuthatch {

// One of the program's functions that define tasks. Each enters a list when the program starts.
class TaskDefiner {
 public:
  using Call = void (*)(Job& job, const Config& config);

  TaskDefiner(const char* name, Call call) noexcept;

  // Sets the job's tasks from its recipe.
  static void Follow(Job& job);

  const char* Name() const { return name_; }

 private:
  const char* name_;
  Call call_;
  const TaskDefiner* next_;
};

template <auto Define>
struct DefinerOf;

template <typename... Parameters, void (*Define)(Job&, const Config&, Parameters...)>
struct DefinerOf<Define> {
  using Arguments = std::tuple<std::decay_t<Parameters>...>;

  static const char* Name() noexcept { return __PRETTY_FUNCTION__; }

  static void Call(Job& job, const Config& config) {
    std::apply([&](const auto&... arguments) { Define(job, config, arguments...); },
               job.Keep(Unpack<Arguments>(job.recipe.arguments)));
  }

  static inline const TaskDefiner kEntry{Name(), Call};
};

// Calls `Define(job, config, arguments...)`, which sets the job's make_mapper, partition, combine and
// make_reducer. It is called again in each task on a cluster, so it must depend on nothing else: no clock,
// and nothing of the job but what was set before this call. The arguments must be plain (see base/pack.h).
// `Define` gets copies, made the same way under every runner, that last as long as the job.
template <auto Define, typename... Given>
void SetTasks(Job& job, const Config& config, const Given&... arguments) {
  using Definer = DefinerOf<Define>;
  job.recipe = {Definer::kEntry.Name(), config.Serialize(), Pack(typename Definer::Arguments(arguments...))};
  TaskDefiner::Follow(job);
}

}  // namespace nuthatch
