#pragma once

#include <string>
#include <vector>

namespace nuthatch::hadoop {

// This program with all that it needs of this machine, so that a worker needs only a Linux kernel and a
// shell.
struct Bundle {
  struct File {
    std::string name;  // `nutch`, `loader`, or a library's in lib/.
    std::string path;
  };

  std::vector<File> files;
  std::string key;  // Changes when any of them does.

  static Bundle OfThisProgram();
};

}  // namespace nuthatch::hadoop
