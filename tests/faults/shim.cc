// Preloaded into `nutch`, it logs each call that changes a file under $FAULT_ROOT to $FAULT_LOG, and brings
// about $FAULT at the call numbered $FAULT_AT among those that this fault can strike:
//
//   kill, interrupt, pause   SIGKILL, SIGINT or SIGSTOP, at any call; a kill leaves half of a write done
//   full                     ENOSPC from then on for whatever needs room, after half of a write
//   write                    EIO once, for a write or a sync
//   rename                   EIO once, for a rename
//
// A line of the log is the call's name and its paths, with tabs between. Children are left alone.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <mutex>
#include <string>

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct Plan {
  std::string root = Setting("FAULT_ROOT");
  std::string fault = Setting("FAULT");
  long calls_left = std::strtol(Setting("FAULT_AT").c_str(), nullptr, 10);
  long log = syscall(SYS_openat, AT_FDCWD, Setting("FAULT_LOG").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  pid_t process = getpid();
  std::mutex mutex;

  void Log(const std::string& line) const { syscall(SYS_write, log, (line + '\n').data(), line.size() + 1); }

  bool CanStrike(std::string_view call) const {
    if (fault == "full") return call == "write" || call == "create" || call == "mkdir" || call == "link";
    if (fault == "write") return call == "write" || call == "sync";
    return fault == "rename" ? call == "rename" || call == "exchange" : !fault.empty();
  }
};

Plan* plan = nullptr;  // Never destroyed, as calls go on while the program exits.

[[gnu::constructor]] void Start() {
  plan = new Plan;
  unsetenv("LD_PRELOAD");
  std::signal(SIGINT, SIG_DFL);  // As in a terminal, even if the tests run in the background.
}

std::string PathOf(int fd) {
  std::string path(4096, '\0');
  const std::string link = fd == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(fd);
  path.resize(std::max<ssize_t>(readlink(link.c_str(), path.data(), path.size()), 0));
  return path;
}

std::string PathOf(const char* name, int directory = AT_FDCWD) {
  return name[0] == '/' ? name : PathOf(directory) + '/' + name;
}

// Calls `act(is_torn)`, or fails in its place.
template <typename Act>
auto Intercept(const std::string& call, const std::string& paths, Act act) -> decltype(act(false)) {
  if (plan == nullptr || getpid() != plan->process || !paths.starts_with(plan->root)) return act(false);
  const std::lock_guard lock(plan->mutex);
  if (plan->CanStrike(call)) {
    const long left = plan->calls_left--;
    const std::string& fault = plan->fault;
    if (left == 0) {
      const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
      plan->Log("fault\t" + std::to_string(now.count()) + '\t' + call + '\t' + paths);
      if (call == "write" && fault == "kill") act(true);
      if (call == "write" && fault == "full") return act(true);
      if (fault == "kill") kill(getpid(), SIGKILL);
      if (fault == "interrupt") kill(getpid(), SIGINT);
      if (fault == "pause") raise(SIGSTOP);
    }
    if (fault == "full" ? left <= 0 : left == 0 && (fault == "write" || fault == "rename")) {
      errno = fault == "full" ? ENOSPC : EIO;
      return -1;
    }
  }
  const auto result = act(false);
  const int error = errno;
  if (result >= 0) plan->Log(call + '\t' + paths);
  errno = error;
  return result;
}

template <typename Function, typename... Arguments>
int Pass(const std::string& call, const std::string& paths, Function function, Arguments... arguments) {
  return Intercept(call, paths, [&](bool) { return function(arguments...); });
}

size_t Share(size_t count, bool is_torn) { return is_torn ? (count + 1) / 2 : count; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  const bool creates = (flags & O_CREAT) != 0 && access(path, F_OK) != 0;
  if (!creates && (flags & O_TRUNC) == 0) return REAL(open)(path, flags, mode);
  return Pass(creates ? "create" : "write", PathOf(path), REAL(open), path, flags, mode);
}

ssize_t write(int fd, const void* bytes, size_t count) {
  return Intercept("write", PathOf(fd),
                   [&](bool torn) { return REAL(write)(fd, bytes, Share(count, torn)); });
}

ssize_t pwrite(int fd, const void* bytes, size_t count, off_t offset) {
  return Intercept("write", PathOf(fd),
                   [&](bool torn) { return REAL(pwrite)(fd, bytes, Share(count, torn), offset); });
}

int ftruncate(int fd, off_t size) noexcept { return Pass("cut", PathOf(fd), REAL(ftruncate), fd, size); }
int fsync(int fd) { return Pass("sync", PathOf(fd), REAL(fsync), fd); }
int fdatasync(int fd) { return Pass("sync", PathOf(fd), REAL(fdatasync), fd); }
int mkdir(const char* path, mode_t mode) noexcept {
  return Pass("mkdir", PathOf(path), REAL(mkdir), path, mode);
}
int rmdir(const char* path) noexcept { return Pass("remove", PathOf(path), REAL(rmdir), path); }
int unlink(const char* path) noexcept { return Pass("remove", PathOf(path), REAL(unlink), path); }
int remove(const char* path) noexcept { return Pass("remove", PathOf(path), REAL(remove), path); }

int unlinkat(int directory, const char* name, int flags) noexcept {
  return Pass("remove", PathOf(name, directory), REAL(unlinkat), directory, name, flags);
}

int link(const char* from, const char* to) noexcept {
  return Pass("link", PathOf(from) + '\t' + PathOf(to), REAL(link), from, to);
}

int rename(const char* from, const char* to) noexcept {
  return Pass("rename", PathOf(from) + '\t' + PathOf(to), REAL(rename), from, to);
}

int renameat2(int from_directory, const char* from, int to_directory, const char* to,
              unsigned flags) noexcept {
  return Pass((flags & RENAME_EXCHANGE) != 0 ? "exchange" : "rename",
              PathOf(from, from_directory) + '\t' + PathOf(to, to_directory), REAL(renameat2), from_directory,
              from, to_directory, to, flags);
}
}
// NOLINTEND(readability-identifier-naming)
