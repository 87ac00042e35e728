#pragma once

#include <atomic>
#include <thread>

#include "base/config.h"
#include "rpc/broker/cluster_watch.h"
#include "rpc/broker/word_statistics.h"

namespace nuthatch::rpc {

// Keeps the WordStatistics of the deployment being served, and fills them with its commonest words on a
// thread of its own, in calls that are too short to hold up a query. Thread-safe.
class WordLearner {
 public:
  // `watch` must outlive it.
  WordLearner(ClusterWatch& watch, const ClientOptions& options, const Config& config);

  std::shared_ptr<WordStatistics> WordsOf(const ClusterView& view);

  // Whether it has finished with the deployment being served.
  bool IsDone() const { return done_epoch_ == watch_.View()->deployment.epoch; }

 private:
  class Lesson;

  void Run(const std::stop_token& stop, const ClientOptions& options);

  ClusterWatch& watch_;
  Config config_;
  size_t most_words_;
  std::mutex mutex_;
  std::shared_ptr<WordStatistics> words_;
  std::atomic<uint64_t> done_epoch_ = 0;
  std::jthread thread_;
};

}  // namespace nuthatch::rpc
