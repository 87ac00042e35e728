#include "mapreduce/recipe.h"

namespace nuthatch {
namespace {

constinit const TaskDefiner* first_definer = nullptr;

}  // namespace

TaskDefiner::TaskDefiner(const char* name, Call call) noexcept
    : name_(name), call_(call), next_(std::exchange(first_definer, this)) {}

void TaskDefiner::Follow(Job& job) {
  const TaskDefiner* found = nullptr;
  for (const TaskDefiner* each = first_definer; each != nullptr; each = each->next_) {
    if (job.recipe.name != each->name_) continue;
    if (found != nullptr) throw Error("two functions that define tasks have one name: " + job.recipe.name);
    found = each;
  }
  if (found == nullptr) throw Error("this program does not have the tasks of the job " + job.name);
  found->call_(job, job.Keep(Config::Deserialize(job.recipe.config)));
}

}  // namespace nuthatch
