// libFuzzer's way in. $NUTHATCH_FUZZ_TARGET picks the target.

#include <sys/types.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets/targets.h"

extern "C" {

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const name = std::getenv("NUTHATCH_FUZZ_TARGET");
  static const nuthatch::fuzz::Target target = nuthatch::fuzz::FindTarget(name == nullptr ? "" : name);
  nuthatch::fuzz::RunTarget(target, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// These stand in for mmap, munmap and madvise in base/, since ASan sees overruns only on the heap.

void* MapToHeap(void*, size_t size, int, int, int fd, off_t offset) {
  void* bytes = std::malloc(size);
  nuthatch::fuzz::Require(pread(fd, bytes, size, offset) == static_cast<ssize_t>(size), "the file is read");
  return bytes;
}

int UnmapFromHeap(void* bytes, size_t) {
  std::free(bytes);
  return 0;
}

int IgnoreAdvice(void*, size_t, int) { return 0; }
}
