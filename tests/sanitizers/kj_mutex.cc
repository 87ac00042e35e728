// Shows ThreadSanitizer the order that KJ's mutex gives. That mutex is a bare futex in a library that is not
// instrumented, so each value that a worker hands to an event loop would be taken for a race. Linked into
// `nutch`, these definitions stand in front of the library's own.

#include <dlfcn.h>
#include <kj/mutex.h>

extern "C" void __tsan_acquire(void* address);  // NOLINT
extern "C" void __tsan_release(void* address);  // NOLINT

// KJ makes its tables of addresses as function-local statics, whose guards cannot be seen either.
extern "C" const char* __tsan_default_suppressions() { return "race:kj::_::CidrRange::CidrRange"; }  // NOLINT

namespace kj::_ {
namespace {

// The library's definition of the function that calls this.
template <typename Result, typename... Arguments>
[[gnu::noinline]] auto Hidden() {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  return reinterpret_cast<Result (*)(Mutex*, Arguments...)>(dlsym(RTLD_NEXT, caller.dli_sname));
}

}  // namespace

bool Mutex::lock(Exclusivity exclusivity, Maybe<Duration> timeout, LockSourceLocationArg location) {
  static const auto hidden = Hidden<bool, Exclusivity, Maybe<Duration>, LockSourceLocationArg>();
  const bool is_held = hidden(this, exclusivity, timeout, location);
  if (is_held) __tsan_acquire(this);
  return is_held;
}

void Mutex::unlock(Exclusivity exclusivity, Waiter* skipped) {
  static const auto hidden = Hidden<void, Exclusivity, Waiter*>();
  __tsan_release(this);
  hidden(this, exclusivity, skipped);
}

void Mutex::wait(Predicate& predicate, Maybe<Duration> timeout, LockSourceLocationArg location) {
  static const auto hidden = Hidden<void, Predicate&, Maybe<Duration>, LockSourceLocationArg>();
  __tsan_release(this);
  hidden(this, predicate, timeout, location);
  __tsan_acquire(this);
}

}  // namespace kj::_
