// An import writes revisits to a journal of its own, .revisits-RANDOM, and holds its lock meanwhile.
// Resolving takes in every such journal that is not locked, and leaves what still waits in .revisits, under
// that file's lock. Each entry is a record's fields, as Metadata, and then its block.

#include "archive/import/revisits.h"

#include <fmt/core.h>

#include <condition_variable>
#include <map>
#include <random>
#include <set>

#include "archive/import/record_capture.h"
#include "base/directory.h"
#include "base/path_lock.h"
#include "base/progress.h"

namespace nuthatch::archive {
namespace {

// By path.
std::map<std::string, Descriptor> LockIdleJournals(const std::string& directory) {
  std::map<std::string, Descriptor> locks;
  for (const std::string& name : ListDirectory(directory)) {
    if (!name.starts_with(kNewRevisitsPrefix)) continue;
    const std::string path = JoinPath(directory, name);
    if (std::optional<Descriptor> lock = TryLockPath(path)) locks.emplace(path, std::move(*lock));
  }
  return locks;
}

}  // namespace

std::string EntryOfRevisit(const Record& revisit) { return Encode(revisit.fields).append(revisit.block); }

Record RevisitOfEntry(std::string_view entry) {
  DataInput in(entry);
  return {.fields = Metadata::Read(in), .block = in.Rest()};
}

bool ImportRevisit(std::string_view entry, Originals& originals, Importer& importer) {
  const Record revisit = RevisitOfEntry(entry);
  try {
    std::optional<Capture> capture = originals.Complete(revisit);
    if (!capture) return false;
    importer.Add(std::move(*capture));
  } catch (const CaptureError& error) {
    Warn(fmt::format("a revisit of {} is left out: {}", UriField(revisit, "WARC-Target-URI"), error.what()));
  }
  return true;
}

Revisits::Revisits(Importer& importer)
    : importer_(importer), timer_([this](const std::stop_token& stop) { ResolveByAge(stop); }) {}

void Revisits::Add(const Record& record) {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  if (!journal_) {
    const std::string path =
        JoinPath(importer_.Directory(), fmt::format("{}{:08x}", kNewRevisitsPrefix, std::random_device()()));
    lock_ = WaitForFileLock(path);
    journal_.emplace(path);
  }
  journal_->Append(EntryOfRevisit(record));
}

uint64_t Revisits::Finish() {
  timer_ = {};
  if (error_) std::rethrow_exception(error_);
  return Resolve();
}

void Revisits::ResolveByAge(const std::stop_token& stop) {
  const auto period = std::chrono::duration_cast<std::chrono::nanoseconds>(importer_.SegmentAge());
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  try {
    while (!stopped.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) Resolve();
  } catch (...) {
    error_ = std::current_exception();
  }
}

uint64_t Revisits::Resolve() {
  const std::string path = JoinPath(importer_.Directory(), kWaitingRevisits);
  std::map<std::string, Descriptor> sources = LockIdleJournals(importer_.Directory());
  if (journal_) {
    journal_->Flush();
    sources.emplace(journal_->Path(), std::exchange(lock_, {}));
    journal_.reset();
  }
  if (sources.empty() && !Exists(path)) return 0;
  sources.emplace(path, WaitForFileLock(path));

  Originals originals(importer_.Directory(), importer_.Encoder());
  RemoveAll(path + ".new");
  Journal waiting(path + ".new");
  std::set<CatalogKey> waiting_keys;
  for (const auto& source : sources) {
    Journal journal(source.first);
    journal.Flush();
    journal.Replay([&](uint64_t, std::string_view entry) {
      if (ImportRevisit(entry, originals, importer_)) return;
      if (waiting_keys.insert(CatalogKey::OfAlias(entry)).second) waiting.Append(entry);
    });
  }
  importer_.Flush();
  waiting.Sync();
  if (waiting_keys.empty()) {
    RemoveAll(waiting.Path());
  } else {
    Rename(waiting.Path(), path);
    SyncPath(importer_.Directory());
    sources.erase(path);
  }
  for (const auto& source : sources) RemoveAll(source.first);
  return waiting_keys.size();
}

}  // namespace nuthatch::archive
