#include "deploy/placing/node_update.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <thread>

#include "base/error.h"
#include "base/strings.h"
#include "rpc/client/search_wire.h"
#include "rpc/node/hdfs_origin.h"
#include "rpc/transport/listener.h"

namespace nuthatch::deploy {
namespace {

constexpr std::chrono::seconds kCallTime{30};
constexpr size_t kPiecesInFlight = 8;
constexpr size_t kCopyAttempts = 3;
constexpr uint64_t kSlowestDiskBytesPerSecond = 10 << 20;

bool ExplainFailedPull(kj::Exception&& error) {
  if (error.getType() == kj::Exception::Type::UNIMPLEMENTED)
    kj::throwFatalException(rpc::MakeException(error.getType(), "upgrade this node to deploy from HDFS"));
  kj::throwFatalException(kj::mv(error));
}

class Installation {
 public:
  Installation(rpc::NodeLinks& links, const rpc::Member& member, uint64_t lease, const Source& source,
               CopyMeter& meter)
      : links_(links),
        node_(links.Node(member.address)),
        member_(member),
        lease_(lease),
        source_(source),
        meter_(meter) {
    for (const uint32_t shard : member.shards) {
      for (const rpc::ReleaseFile& file : source.release.shards.at(shard)) {
        files_[file.hash] = {shard, &file};
        total_bytes_ += file.bytes;
      }
    }
  }

  // Returns the files that arrived damaged.
  std::vector<std::string> Attempt(size_t attempt) {
    auto stage = node_.stageRequest();
    stage.setLease(lease_);
    const std::string release = rpc::ToJson(source_.release);
    if (release.size() + (64 << 10) > rpc::kMostCallBytes) {
      throw Error(
          "the index has too many segments to deploy, as the list of its files is over 16 MiB; raise "
          "index.merge.max.mb and run `nutch index -optimize`");
    }
    stage.setRelease(release);
    stage.setShards({member_.shards.data(), member_.shards.size()});
    const auto staged = links_.Wait(kCallTime, stage.send());
    for (const auto wanted : staged.getWanted())
      meter_.Expect(files_.at(wanted.getHash()).second->bytes - wanted.getOffset());
    for (const auto wanted : staged.getWanted()) {
      const auto [shard, file] = files_.at(wanted.getHash());
      for (uint64_t offset = wanted.getOffset(); offset < file->bytes;) {
        if (!source_.origin.empty()) {
          offset += HavePulled(*file, offset);
          continue;
        }
        const std::string piece = source_.read(links_, shard, *file, offset, attempt);
        Send(*file, offset, std::string_view(piece).substr(0, file->bytes - offset));
        offset += piece.size();
      }
    }
    AwaitWrites(0);

    auto install = node_.installRequest();
    install.setLease(lease_);
    const auto limit = kCallTime + std::chrono::seconds(total_bytes_ / kSlowestDiskBytesPerSecond);
    return rpc::ReadTexts(links_.Wait(limit, install.send()).getDamaged());
  }

 private:
  void Send(const rpc::ReleaseFile& file, uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
      const size_t count = meter_.Take(bytes.size());
      auto write = node_.writeRequest();
      write.setLease(lease_);
      write.setHash(file.hash);
      write.setOffset(offset);
      write.setBytes(kj::arrayPtr(bytes.data(), count).asBytes());
      writes_.push_back(write.send().ignoreResult());
      links_.dialer().wait_scope().poll();
      AwaitWrites(kPiecesInFlight);
      bytes.remove_prefix(count);
      offset += count;
    }
  }

  // Returns the size of the piece.
  size_t HavePulled(const rpc::ReleaseFile& file, uint64_t offset) {
    constexpr size_t kLeastPulledBytes = 64 << 10;
    const size_t count = meter_.Take(std::min(file.bytes - offset, rpc::kMostPulledBytes), kLeastPulledBytes);
    auto pull = node_.pullRequest();
    pull.setLease(lease_);
    pull.setHash(file.hash);
    pull.setOffset(offset);
    pull.setCount(count);
    pull.setOrigin(source_.origin);
    kj::ForkedPromise<bool> is_done =
        pull.send().then([](auto&&) { return true; }, &ExplainFailedPull).fork();
    // The node may wait for HDFS for longer than any call takes, so it has gone only if it gives no status.
    const auto after_a_while = [&] {
      return links_.dialer().After(std::chrono::seconds(2)).then([] { return false; });
    };
    while (!is_done.addBranch().exclusiveJoin(after_a_while()).wait(links_.dialer().wait_scope()))
      links_.Wait(kCallTime, node_.statusRequest().send());
    return count;
  }

  void AwaitWrites(size_t left) {
    for (; writes_.size() > left; writes_.pop_front())
      links_.dialer().Within(kCallTime, kj::mv(writes_.front())).wait(links_.dialer().wait_scope());
  }

  rpc::NodeLinks& links_;
  wire::Node::Client node_;
  const rpc::Member& member_;
  uint64_t lease_;
  const Source& source_;
  CopyMeter& meter_;
  std::map<std::string, std::pair<uint32_t, const rpc::ReleaseFile*>> files_;  // By hash, each with a shard.
  uint64_t total_bytes_ = 0;
  std::deque<kj::Promise<void>> writes_;
};

}  // namespace

size_t CopyMeter::Take(size_t wanted, size_t least) {
  if (rate_ > 0) {
    wanted = std::min(std::max<size_t>(rate_ / 20, least), wanted);
    std::unique_lock lock(mutex_);
    const int64_t now = SteadyMicros();
    const int64_t turn = std::max(free_at_, now);
    free_at_ = turn + static_cast<int64_t>(wanted * 1'000'000 / rate_);
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(turn - now));
  }
  bytes_ += wanted;
  progress_.Add(wanted);
  return wanted;
}

HeldLease TakeLease(rpc::NodeLinks& links, const std::string& address, bool is_repair) {
  auto request = links.Node(address).leaseRequest();
  request.setIsRepair(is_repair);
  auto response = links.Wait(kCallTime, request.send());
  return {response.getLease(), response.getHold()};
}

void InstallShards(rpc::NodeLinks& links, const rpc::Member& member, uint64_t lease, const Source& source,
                   CopyMeter& meter) {
  Installation installation(links, member, lease, source, meter);
  for (size_t attempt = 0;; ++attempt) {
    const std::vector<std::string> damaged = installation.Attempt(attempt);
    if (damaged.empty()) return;
    if (attempt + 1 == kCopyAttempts)
      throw Error(fmt::format("the copy of {} keeps failing its checksum", Join(damaged, ", ")));
    Warn(fmt::format("{}: the checksum of {} is wrong; copying it again", member.address,
                     Join(damaged, ", ")));
  }
}

void ActivateOn(rpc::NodeLinks& links, const std::string& address, uint64_t lease,
                const rpc::Deployment& deployment) {
  auto request = links.Node(address).activateRequest();
  request.setLease(lease);
  request.setDeployment(rpc::ToJson(deployment));
  request.setAddress(address);
  links.Wait(kCallTime, request.send());
}

}  // namespace nuthatch::deploy
