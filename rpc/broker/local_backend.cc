#include <fmt/core.h>

#include <filesystem>
#include <thread>

#include "base/clock.h"
#include "base/directory.h"
#include "base/latest.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "rpc/broker/backend.h"
#include "searcher/searcher.h"

namespace nuthatch::rpc {
namespace {

// The index as a cluster of one node.
std::shared_ptr<ClusterView> LocalView(const searcher::ShardSet& set, const std::string& path) {
  auto view = std::make_shared<ClusterView>(ClusterView{{.epoch = 1, .release = "local"}, *set.manifest});
  NodeStatus status{.holdings = {{"local", set.manifest->generation}}};
  for (const auto& shard : set.shards) {
    uint64_t& bytes = view->deployment.shard_bytes.emplace_back();
    for (const auto& segment : shard->reader().segments()) bytes += segment->files().SizeInBytes();
    status.used_bytes += bytes;
    status.holdings[0].shards.push_back(shard->number());
  }
  std::error_code error;
  status.free_bytes = std::filesystem::space(path, error).available;
  view->deployment.members = {{"this process", false, status.holdings[0].shards}};
  view->nodes = {{"this process", std::move(status)}};
  return view;
}

class LocalBackend final : public Backend {
 public:
  LocalBackend(std::string path, Config config) : path_(std::move(path)), config_(std::move(config)) {
    view_.Set(std::make_shared<ClusterView>());
    searcher::Settings::From(config_, {});
    if (!Exists(JoinPath(path_, "crawldb")) || !ManifestNow().empty()) Open(ManifestNow());
    follower_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(200))) Follow();
    });
  }

  Results Search(const Request& request) override { return Current()->Search(request); }

  std::vector<std::string> Complete(const std::string& text, uint32_t count) override {
    return Current()->Complete(text, std::min(count, kMostCompletions));
  }

  std::shared_ptr<const ClusterView> View() const override { return view_.Get(); }

  // One more than the cores, so that slow queries leave room for a quick one.
  size_t Concurrency() const override { return CoreCount() + 1; }

 private:
  std::shared_ptr<const searcher::Searcher> Current() const {
    auto searcher = searcher_.Get();
    if (!searcher) throw SearchError(SearchError::Kind::kUnavailable, "the crawl has not been indexed yet");
    return searcher;
  }

  // With the removals, and the file's time, as an index that is made again may have the same text. Empty if
  // there is none.
  std::string ManifestNow() const {
    for (const std::string& index : {path_, JoinPath(path_, "index")}) {
      const std::string file = JoinPath(index, shard::kManifestFile);
      std::error_code error;
      const auto time = std::filesystem::last_write_time(file, error);
      if (error) continue;
      const std::string removals = shard::Removals::FileOf(path_);
      return std::to_string(time.time_since_epoch().count()) + ReadFile(file) +
             (Exists(removals) ? ReadFile(removals) : "");
    }
    return {};
  }

  void Open(std::string manifest) {
    const auto searcher = std::make_shared<searcher::Searcher>(searcher::ShardSet::Open(path_), config_);
    // A first search works out the shards' statistics.
    std::ignore = searcher->Search({.query = "a", .suggest = false});
    view_.Set(LocalView(searcher->shards(), path_));
    searcher_.Set(searcher);
    manifest_ = std::move(manifest);
  }

  void Follow() {
    try {
      std::string manifest = ManifestNow();
      if (manifest.empty() || manifest == manifest_) return;
      // What has failed may open later, as when descriptors had run out.
      if (std::exchange(last_tried_, manifest) == manifest && SteadyMicros() < next_try_at_) return;
      next_try_at_ = SteadyMicros() + 2'000'000;
      Open(std::move(manifest));
      Log(fmt::format("Serving generation {}", View()->manifest.generation));
    } catch (const Error& error) {
      if (std::exchange(last_problem_, error.what()) != error.what()) {
        Warn(fmt::format("{}; still serving the earlier generation", error.what()));
      }
    }
  }

  std::string path_;
  Config config_;
  std::string manifest_;
  std::string last_tried_;
  int64_t next_try_at_ = 0;
  std::string last_problem_;
  Latest<searcher::Searcher> searcher_;
  Latest<ClusterView> view_;
  std::jthread follower_;
};

}  // namespace

std::unique_ptr<Backend> OpenLocalBackend(const std::string& path, const Config& config) {
  return std::make_unique<LocalBackend>(path, config);
}

}  // namespace nuthatch::rpc
