#include "base/hdfs/lease.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <random>
#include <set>

#include "base/clock.h"
#include "base/error.h"
#include "base/hdfs/client.h"
#include "base/hdfs/operations.h"
#include "base/progress.h"
#include "base/strings.h"

namespace nuthatch::hdfs {
namespace {

constexpr std::chrono::seconds kRenewalInterval(2);
constexpr int64_t kTrustedMillis = 10'000;
constexpr double kLapseSeconds = 30;
constexpr double kSecondsBeforeSayingSo = 5;

std::mutex held_mutex;
std::set<Lease*> held;

// The same for processes that can see each other's ids.
std::string MachineKey() {
  const std::optional<FileFacts> processes = nuthatch::Examine("/proc/self/ns/pid");
  const std::string boot = "/proc/sys/kernel/random/boot_id";
  if (!processes || !Exists(boot)) return std::to_string(std::random_device()());
  return fmt::format("{}-{}", Trim(ReadFile(boot)), processes->id);
}

bool HasEnded(std::string_view holder) {
  const std::vector<std::string_view> parts = Split(holder, '_');
  if (parts.size() != 2 || parts[0] != MachineKey()) return false;
  const int64_t process = ParseInt(parts[1]).value_or(0);
  return process > 0 && kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH;
}

void RemoveById(const std::string& directory, uint64_t id) {
  Ask({.method = "DELETE", .path = directory, .query = "op=DELETE&recursive=true", .id = id});
}

// False if its holder is alive.
bool AwaitLapse(const std::string& mark) {
  const std::optional<FileFacts> first = Examine(mark);
  if (!first) return true;
  std::vector<std::string> holders;
  try {
    holders = List(mark);
  } catch (const Error&) {
    if (Examine(mark)) throw;
  }
  bool has_said_so = false;
  for (const Stopwatch watched;
       !holders.empty() && !HasEnded(holders[0]) && watched.Seconds() < kLapseSeconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const std::optional<FileFacts> now = Examine(mark);
    if (!now) return true;
    if (now->id != first->id || now->modified_nanos != first->modified_nanos) return false;
    if (watched.Seconds() > kSecondsBeforeSayingSo && !std::exchange(has_said_so, true))
      Log(fmt::format("Waiting to see that the last writer of {} has ended", ParentPath(mark)));
  }
  const Answer removal =
      Ask({.method = "DELETE", .path = mark, .query = "op=DELETE&recursive=true", .id = first->id});
  if (!removal.IsMissing()) removal.Require("remove", mark);
  return true;
}

}  // namespace

std::shared_ptr<Lease> Lease::Take(const std::string& directory) {
  RequireDirectory(directory, "directory");
  const std::string mark = JoinPath(directory, std::string(kOwnPrefix) + "lease");
  const std::string claim = fmt::format("{}-{:x}", mark, std::random_device()());
  while (AwaitLapse(mark)) {
    // A directory that holds something cannot be renamed over, so one claim wins.
    CreateDirectories(JoinPath(claim, fmt::format("{}_{}", MachineKey(), getpid())));
    const std::optional<FileFacts> facts = Examine(claim);
    if (facts && RenameUnlessTaken(claim, mark)) return std::make_shared<Lease>(directory, facts->id);
    RemoveAll(claim);
  }
  return nullptr;
}

Lease::Lease(std::string directory, uint64_t id)
    : directory_(std::move(directory)), id_(id), renewed_at_(NowMillis()) {
  renewing_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any wake;
    while (!wake.wait_for(lock, stop, kRenewalInterval, [&stop] { return stop.stop_requested(); })) Renew();
  });
  const std::lock_guard lock(held_mutex);
  held.insert(this);
}

Lease::~Lease() {
  {
    const std::lock_guard lock(held_mutex);
    held.erase(this);
  }
  renewing_ = {};
  RemoveById(directory_, id_);
}

bool Lease::Renew() {
  const int64_t now = NowMillis();
  const Answer answer = Ask({.method = "PUT",
                             .path = directory_,
                             .query = fmt::format("op=SETTIMES&modificationtime={}", now),
                             .id = id_});
  if (answer.exception.empty()) renewed_at_ = now;
  return answer.exception.empty();
}

void Lease::RequireAll() {
  const std::lock_guard lock(held_mutex);
  for (Lease* lease : held) {
    if (NowMillis() - lease->renewed_at_ > kTrustedMillis && !lease->Renew()) {
      throw Error(
          fmt::format("this command was out of touch with HDFS, and no longer has the right to write to {}",
                      lease->directory_));
    }
  }
}

}  // namespace nuthatch::hdfs
