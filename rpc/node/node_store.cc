#include "rpc/node/node_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "rpc/transport/credentials.h"
#include "searcher/searcher.h"

namespace nuthatch::rpc {
namespace {

constexpr std::string_view kStateFile = "node.json";
constexpr std::string_view kReleaseFile = "release.json";

// Sweeping would eat the files of a directory that is someone else's.
std::string ClaimDataDirectory(std::string directory) {
  CreateDirectories(directory);
  if (Exists(JoinPath(directory, kStateFile))) return directory;
  for (const std::string& name : ListDirectory(directory)) {
    if (name.starts_with('.') || name == "lost+found") continue;
    throw Error(fmt::format("{} is not a node's: it holds {}; choose an empty directory", directory, name));
  }
  ReplaceFile(JoinPath(directory, kStateFile), ToJson(NodeState()));
  return directory;
}

uint64_t FreeBytes(const std::string& directory) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space(directory, error);
  return error ? 0 : space.available;
}

}  // namespace

NodeStore::NodeStore(std::string directory)
    : directory_(ClaimDataDirectory(std::move(directory))), lock_(directory_), pool_(directory_) {
  const std::string state_file = JoinPath(directory_, kStateFile);
  state_ = FromJson<NodeState>(ReadFile(state_file), state_file);
  if (state_.format != NodeState().format) throw Error(fmt::format("{} needs a newer release", state_file));
  status_ = {.node_id = NewToken(), .used_bytes = pool_.UsedBytes()};
  CreateDirectories(JoinPath(directory_, "releases"));
  std::set<std::string> sound;
  for (const std::string& id : ListDirectory(JoinPath(directory_, "releases"))) OpenRelease(id, sound);
}

std::string NodeStore::ReleaseDirectory(const std::string& id) const {
  RequireHash(id);
  return JoinPath(JoinPath(directory_, "releases"), id);
}

std::string NodeStore::ReleaseJson(const std::string& id) const {
  return ReadFile(JoinPath(ReleaseDirectory(id), kReleaseFile));
}

void NodeStore::OpenRelease(const std::string& id, std::set<std::string>& sound) {
  const auto or_warn = [&](const std::function<void()>& open) {
    try {
      open();
    } catch (const Error& error) {
      Warn(fmt::format("{}; it is left out until it is copied again", error.what()));
    }
  };
  or_warn([&] {
    const auto release = FromJson<Release>(ReleaseJson(id), JoinPath(ReleaseDirectory(id), kReleaseFile));
    for (uint32_t number = 0; number < release.shards.size(); ++number) {
      const std::string place = JoinPath(ReleaseDirectory(id), std::to_string(number));
      if (!Exists(place)) continue;
      or_warn([&] {
        for (const ReleaseFile& file : release.shards[number]) {
          if (sound.contains(file.hash) || pool_.Confirm(file)) {
            sound.insert(file.hash);
            continue;
          }
          RemoveAll(place);
          throw Error(fmt::format("{} of {} fails its checksum", file.name, place));
        }
        OpenShard(id, release, number, state_.deployment.removals);
      });
    }
  });
}

void NodeStore::OpenShard(const std::string& id, const Release& release, uint32_t number,
                          std::string_view removals) {
  const auto manifest = std::make_shared<shard::Manifest>(shard::ParseManifest(release.manifest, id));
  const shard::ShardEntry& entry = manifest->shards.at(number);
  const std::string path = fmt::format("{}/{}/{}", ReleaseDirectory(id), number, entry.name);
  const auto hidden = shard::Removals::Parse(removals, "a deployment's removals");
  const auto open = std::make_shared<searcher::OpenShard>(
      number, std::make_shared<shard::ShardReader>(path, entry, hidden));
  // A first search works out the shard's statistics.
  std::ignore = searcher::Searcher({manifest, {open}}, Config()).Search({.query = "a", .suggest = false});
  shelf_.Add(id, manifest, open);
}

void NodeStore::ReopenShards(std::string_view removals) {
  for (const Holding& held : shelf_.Holdings()) {
    const auto release = FromJson<Release>(ReleaseJson(held.release), "a node's release");
    for (const uint32_t number : held.shards) OpenShard(held.release, release, number, removals);
  }
}

NodeStatus NodeStore::Status() const {
  std::unique_lock lock(mutex_);
  NodeStatus status = status_;
  status.deployment = state_.deployment;
  lock.unlock();
  status.holdings = shelf_.Holdings();
  status.free_bytes = FreeBytes(directory_);
  return status;
}

NodeState NodeStore::State() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

std::vector<NodeStore::WantedFile> NodeStore::Stage(Release release, ShardNumbers shards) {
  release.Validate();
  staged_.reset();
  Staged staged{std::move(release), std::move(shards)};
  std::set<std::string> hashes;
  for (const uint32_t number : staged.shards) {
    if (number >= staged.release.shards.size()) throw Error("the release has no such shard");
    for (const ReleaseFile& file : staged.release.shards[number]) {
      staged.files.emplace(file.hash, StagedFile{number, file});
      hashes.insert(file.hash);
    }
  }
  SweepFiles(hashes);

  std::vector<WantedFile> wanted;
  uint64_t bytes = 0;
  for (const auto& [hash, each] : staged.files) {
    const ReleaseFile& file = each.file;
    if (pool_.Has(file)) continue;
    wanted.push_back({hash, pool_.Arrived(file)});
    bytes += file.bytes - wanted.back().offset;
  }
  if (const uint64_t free = FreeBytes(directory_); bytes > free) {
    throw Error(fmt::format("the disk of {} is full: {} are to be copied, and {} are free", directory_,
                            HumanBytes(bytes), HumanBytes(free)));
  }
  const std::lock_guard lock(mutex_);
  status_.arriving = staged.shards;
  status_.copied_bytes = 0;
  status_.bytes_to_copy = bytes;
  staged_ = std::move(staged);
  return wanted;
}

const NodeStore::StagedFile& NodeStore::FindStaged(const std::string& hash) const {
  if (!staged_ || !staged_->files.contains(hash)) throw Error("that file has not been staged");
  return staged_->files.at(hash);
}

void NodeStore::Write(const std::string& hash, uint64_t offset, std::string_view bytes) {
  pool_.Append(FindStaged(hash).file, offset, bytes);
  const std::lock_guard lock(mutex_);
  status_.copied_bytes += bytes.size();
  status_.used_bytes += bytes.size();
}

// Checking every file, old ones too, also brings it into memory before the first query.
std::vector<std::string> NodeStore::Install() {
  if (!staged_) throw Error("nothing has been staged");
  std::vector<std::string> damaged;
  for (const auto& [hash, each] : staged_->files) {
    if (!pool_.Confirm(each.file)) damaged.push_back(each.file.name);
  }
  if (!damaged.empty()) return damaged;

  const Release& release = staged_->release;
  const std::string id = release.Id();
  CreateDirectories(ReleaseDirectory(id));
  ReplaceFile(JoinPath(ReleaseDirectory(id), kReleaseFile), ToJson(release));
  SyncPath(ParentPath(ReleaseDirectory(id)));
  for (const uint32_t number : staged_->shards) {
    LinkShard(id, release, number);
    OpenShard(id, release, number, State().deployment.removals);
  }
  staged_.reset();
  AbandonCopy();
  return {};
}

void NodeStore::LinkShard(const std::string& id, const Release& release, uint32_t number) {
  StagingDirectory staging(JoinPath(ReleaseDirectory(id), std::to_string(number)));
  const std::string lucene = JoinPath(staging.Path(), shard::ShardName(number));
  const std::string side = shard::SideDirectory(lucene);
  CreateDirectories(lucene);
  CreateDirectories(side);
  for (const ReleaseFile& file : release.shards[number])
    pool_.Link(file, JoinPath(file.is_side ? side : lucene, file.name));
  staging.Publish();
}

void NodeStore::Activate(Deployment deployment, std::string address) {
  if (State().deployment.IsNewerThan(deployment)) throw Error("a later deploy has been here");
  const NodeState state{.address = std::move(address), .deployment = std::move(deployment)};
  const Deployment& now = state.deployment;
  const Member* member = now.Find(state.address);
  const ShardNumbers mine = member != nullptr ? member->shards : ShardNumbers();
  if (!mine.empty()) std::ignore = shelf_.Select(now.release, mine);
  if (now.removals != State().deployment.removals) ReopenShards(now.removals);
  ReplaceFile(JoinPath(directory_, kStateFile), ToJson(state));
  {
    const std::lock_guard lock(mutex_);
    state_ = state;
  }
  DropShards([&](const std::string& id, uint32_t number) {
    return id == now.release ? !std::binary_search(mine.begin(), mine.end(), number)
                             : id != now.previous_release;
  });
  SweepFiles({});
  Log(fmt::format("Serving {} shard{} of generation {}", mine.size(), mine.size() == 1 ? "" : "s",
                  shard::ParseManifest(now.manifest, "a deployment").generation));
}

void NodeStore::DropShards(const std::function<bool(const std::string& id, uint32_t number)>& is_unwanted) {
  std::set<std::string> kept;
  for (const Holding& held : shelf_.Holdings()) {
    for (const uint32_t number : held.shards) {
      if (is_unwanted(held.release, number)) {
        shelf_.Retire(held.release, number);
        RemoveAll(JoinPath(ReleaseDirectory(held.release), std::to_string(number)));
      } else {
        kept.insert(held.release);
      }
    }
  }
  const std::string releases = JoinPath(directory_, "releases");
  for (const std::string& id : ListDirectory(releases)) {
    if (!kept.contains(id)) RemoveAll(JoinPath(releases, id));
  }
}

void NodeStore::SweepFiles(const std::set<std::string>& spared) {
  pool_.Sweep(spared);
  const uint64_t used = pool_.UsedBytes();
  const std::lock_guard lock(mutex_);
  status_.used_bytes = used;
}

void NodeStore::AbandonCopy() {
  const std::lock_guard lock(mutex_);
  status_.arriving.clear();
  status_.copied_bytes = status_.bytes_to_copy = 0;
}

}  // namespace nuthatch::rpc
