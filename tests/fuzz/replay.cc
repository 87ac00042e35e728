// fuzz_replay TARGET FILE...: runs a target on each file, without libFuzzer, and prints the file's name
// first.

#include <cstdio>

#include "base/file.h"
#include "tests/fuzz/targets/targets.h"

int main(int argc, char** argv) {
  const nuthatch::fuzz::Target target = nuthatch::fuzz::FindTarget(argc > 1 ? argv[1] : "");
  for (int i = 2; i < argc; ++i) {
    std::fprintf(stderr, "%s\n", argv[i]);
    nuthatch::fuzz::RunTarget(target, nuthatch::ReadFile(argv[i]));
  }
}
