#include "searcher/expansion/wildcard.h"

#include "base/utf8.h"

namespace nuthatch::searcher {
namespace {

constexpr char32_t kAnyRun = 0x110000;
constexpr char32_t kAnyCharacter = 0x110001;

}  // namespace

Wildcard::Wildcard(std::string_view pattern) {
  for (size_t offset = 0; offset < pattern.size();) {
    char32_t code = NextCodePoint(pattern, offset);
    if (code == '\\' && offset < pattern.size()) {
      code = NextCodePoint(pattern, offset);
    } else if (code == '*' || code == '?') {
      code = code == '*' ? kAnyRun : kAnyCharacter;
    }
    if (rest_.empty() && code < kAnyRun) {
      AppendCodePoint(code, prefix_);
    } else if (code != kAnyRun || !rest_.ends_with(kAnyRun)) {
      rest_ += code;
    }
  }
}

// On a mismatch only the last * needs to take one more character, so the work is at most quadratic.
bool Wildcard::Matches(std::string_view term) const {
  if (!term.starts_with(prefix_)) return false;
  size_t next = 0;
  size_t after_run = 0;  // In the pattern; 0 until a * is met.
  size_t run_end = 0;    // In the term.
  for (size_t offset = prefix_.size(); offset < term.size();) {
    if (next < rest_.size() && rest_[next] == kAnyRun) {
      after_run = ++next;
      run_end = offset;
      if (next == rest_.size()) return true;
      continue;
    }
    const char32_t code = NextCodePoint(term, offset);
    if (next < rest_.size() && (rest_[next] == code || rest_[next] == kAnyCharacter)) {
      ++next;
      continue;
    }
    if (after_run == 0) return false;
    NextCodePoint(term, run_end);
    offset = run_end;
    next = after_run;
  }
  return next == rest_.size() || (next + 1 == rest_.size() && rest_[next] == kAnyRun);
}

}  // namespace nuthatch::searcher
