#pragma once

#include <array>
#include <map>
#include <mutex>
#include <unordered_map>

#include "rpc/broker/backend.h"

namespace nuthatch::deploy {

// A backend that keeps figures of the searches that pass through it, in bounded memory and nowhere else.
class QueryLog final : public rpc::Backend {
 public:
  explicit QueryLog(rpc::Backend& inner) : inner_(inner) {}

  Results Search(const Request& request) override;
  std::vector<std::string> Complete(const std::string& text, uint32_t count) override {
    return inner_.Complete(text, count);
  }
  std::shared_ptr<const rpc::ClusterView> View() const override { return inner_.View(); }
  size_t Concurrency() const override { return inner_.Concurrency(); }

  // For a search that a full queue turned away.
  void CountShed();

  // Prometheus's text format. It holds no query.
  std::string Metrics() const override;

  // The last two minutes second by second, and the commonest queries.
  std::string Json() const;

 private:
  // Bucket n holds times up to 50 µs × 2^(n / 4).
  using Histogram = std::array<uint32_t, 72>;
  using QueryCounts = std::unordered_map<std::string, int64_t>;

  struct Second {
    int64_t number = 0;
    Histogram times{};
  };

  void Count(std::string_view outcome, int64_t micros);

  rpc::Backend& inner_;
  mutable std::mutex mutex_;
  std::map<std::string_view, int64_t> outcomes_{
      {"ok", 0}, {"partial", 0}, {"refused", 0}, {"overloaded", 0}, {"failed", 0}};
  std::array<uint64_t, std::tuple_size_v<Histogram>> all_times_{};
  int64_t total_micros_ = 0;
  std::array<Second, 128> seconds_;
  QueryCounts queries_;
  QueryCounts fruitless_;
};

}  // namespace nuthatch::deploy
