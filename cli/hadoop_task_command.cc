#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "mapreduce/hadoop/task_main.h"

namespace nuthatch {
namespace {

int RunHadoopTask(Arguments& arguments, Config&) {
  const std::vector<std::string> words = arguments.Rest({"map or reduce", "NUMBER"});
  const std::optional<int64_t> number = ParseInt(words[1]);
  if (!number) throw UsageError("the task's number is missing");
  return hadoop::RunTask(words[0] == "map", *number);
}

}  // namespace

Command HadoopTaskCommand() {
  return {hadoop::kTaskCommand, "", "nutch hadoop-task (map | reduce) NUMBER (started by Hadoop)",
          RunHadoopTask};
}

}  // namespace nuthatch
