#include "rpc/node/lease.h"

#include <random>

#include "base/clock.h"
#include "base/error.h"

namespace nuthatch::rpc {

uint64_t Lease::Take(bool is_repair) {
  constexpr int64_t kIdleMicros = 20'000'000;
  const std::lock_guard lock(mutex_);
  const bool is_in_use = current_ != 0 && SteadyMicros() - used_at_ < kIdleMicros;
  if (is_in_use && (is_repair || !is_repair_)) throw Error("another deploy is under way");
  std::random_device random;
  current_ = uint64_t{random()} << 32 | random() | 1;
  is_repair_ = is_repair;
  used_at_ = SteadyMicros();
  return current_;
}

void Lease::Renew(uint64_t lease) {
  const std::lock_guard lock(mutex_);
  if (lease == 0 || lease != current_) throw Error("another deploy has taken over");
  used_at_ = SteadyMicros();
}

bool Lease::End(uint64_t lease) {
  const std::lock_guard lock(mutex_);
  if (lease != current_) return false;
  current_ = 0;
  return true;
}

}  // namespace nuthatch::rpc
