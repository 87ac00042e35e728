#include "crawler/parse/worker_process.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "crawler/parse/parse_output.h"

namespace nuthatch {
namespace {

constexpr std::string_view kPreloadVariable = "LD_PRELOAD=";

// What mimalloc keeps in reserve would count against a worker's memory cap, so the system's allocator goes
// in front of it.
std::string PreloadOfWorker() {
  const char* own = std::getenv("LD_PRELOAD");
  return fmt::format("{}{}{}", kPreloadVariable, own != nullptr ? own : "",
                     dlsym(RTLD_DEFAULT, "mi_malloc") != nullptr ? " libstdc++.so.6 libc.so.6" : "");
}

}  // namespace

WorkerProcess::WorkerProcess(const Config& config)
    : program_(config.String(kParserProgramProperty, "/proc/self/exe")),
      serialized_config_(config.Serialize()),
      limits_(config) {
  if (access(program_.c_str(), X_OK) != 0) ThrowSystemError("run the parser", program_);
  static_cast<void>(DocumentParser(config, {}));
  static_cast<void>(ParseOutputOptions(config));
}

WorkerProcess::~WorkerProcess() {
  if (pid_ != 0) Stop();
}

void WorkerProcess::BeginTask(const ParseTask& task) {
  task_ = task;
  sites_.clear();
  sites_sent_.reset();
}

void WorkerProcess::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) ThrowSystemError("start", "a parser");
  socket_ = Descriptor(ends[0]);
  const Descriptor child_end(ends[1]);
  constexpr int kSocketBytes = 1 << 20;  // Most pages then cross without a wait on either side.
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kSocketBytes, sizeof kSocketBytes);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, child_end.Get(), STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions,
                                           STDERR_FILENO + 1);  // libcurl's sockets are inheritable.
  const char* const words[] = {"nutch", kParserWorkerCommand.data(), nullptr};
  std::string preload = PreloadOfWorker();
  std::vector<char*> variables = {preload.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with(kPreloadVariable)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  const int error =
      posix_spawn(&pid_, program_.c_str(), &actions, nullptr, const_cast<char**>(words), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0 || !SendFrames(socket_.Get(), {serialized_config_})) ThrowSystemError("start", "a parser");
  sites_sent_.reset();
}

int WorkerProcess::Stop() {
  kill(pid_, SIGKILL);  // A process that is already exiting keeps its own status.
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  socket_ = Descriptor();
  return status;
}

std::string WorkerProcess::StopAndExplain() {
  const bool timed_out = errno == EAGAIN;
  const int status = Stop();
  if (timed_out) return "the parser took too long (parser.timeout)";
  if (WIFSIGNALED(status)) return fmt::format("the parser crashed ({})", sigdescr_np(WTERMSIG(status)));
  return WEXITSTATUS(status) == kWorkerOutOfMemory
             ? "the parser took too much memory (parser.memory.limit.mb)"
             : "the parser failed";
}

std::optional<ParseReport> WorkerProcess::Exchange(std::string_view content, WorkerRequest request,
                                                   std::string& records) {
  if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;  // Killed while idle: no document's fault.
  if (pid_ == 0) Start();
  request.task = task_;
  request.starts_task = !sites_sent_;
  request.new_sites.assign(sites_.begin() + sites_sent_.value_or(0), sites_.end());
  sites_sent_ = sites_.size();

  const int socket = socket_.Get();
  const double seconds = task_.parse && request.failure.empty() ? limits_.seconds : 0;
  std::string report;
  if (!SendFrames(socket, {Encode(request), content}, seconds) || !ReceiveFrame(socket, records, seconds) ||
      !ReceiveFrame(socket, records, seconds) || !ReceiveFrame(socket, report, seconds)) {
    return std::nullopt;
  }
  return Decode<ParseReport>(report);
}

ParseReport WorkerProcess::Process(std::string_view content, const std::string& body_file,
                                   std::string& records) {
  const size_t start = records.size();
  if (auto report = Exchange(content, {.body_file = body_file}, records)) return std::move(*report);
  const std::string failure = StopAndExplain();
  records.resize(start);
  if (auto report = Exchange(content, {.body_file = body_file, .failure = failure}, records)) {
    return std::move(*report);
  }
  throw Error(fmt::format("cannot store a page of {}: {}", task_.segment, StopAndExplain()));
}

}  // namespace nuthatch
