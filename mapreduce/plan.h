#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mapreduce/job.h"

namespace nuthatch {

// How a job's inputs will be read.
struct JobPlan {
  // A map task's share of one file.
  struct Split {
    size_t input;
    std::string file;
    uint64_t begin;
    uint64_t end;
  };

  // A sorted input that reducers read in place.
  struct Merged {
    size_t input;
    std::vector<std::string> files;
    bool aligned;  // Part N holds exactly partition N. Otherwise each reducer picks its keys from every part.
  };

  std::vector<Split> splits;
  std::vector<Merged> merged;

  // Whether sorted inputs are among the splits instead. Each shuffled value then starts with its input.
  bool shuffles_sorted = false;

  uint64_t map_bytes = 0;

  struct Options {
    size_t reducers_at_once = 1;  // In one process.
    size_t least_splits = 1;
    uint64_t most_split_bytes = UINT64_MAX / 2;
    bool cuts_text = true;  // Each piece of a text file reads all before it, to number its lines.
  };

  static JobPlan Make(const Job& job, const Options& options);
};

}  // namespace nuthatch
