#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "mapreduce/job.h"
#include "mapreduce/plan.h"

namespace nuthatch::hadoop {

// All that a task knows of its job. It travels packed, in a file that only the user can read.
struct JobDescription {
  struct Input {
    JobInput::Kind kind;
    std::string path;
    std::string java_class;
  };

  std::string name;
  std::vector<Input> inputs;
  size_t partitions;
  Job::Recipe recipe;
  std::map<std::string, std::string> files;  // That the settings name, by path from the working directory.
  std::string hadoop_settings;
  JobPlan plan;

  // Map task N has the splits from task_starts[N] up to task_starts[N + 1].
  std::vector<size_t> task_starts;
};

// What a task leaves for the driver, in a file under kReportsDirectory of its output.
struct TaskReport {
  Counters counters;
  std::vector<std::string> messages;
  int64_t cpu_millis;   // Of the program and its children, not of Java.
  uint64_t peak_bytes;  // Of the largest of those.
};

// Among the files: the certificates by which a task trusts HDFS.
inline constexpr char kAuthoritiesFile[] = ".settings/authorities.pem";

inline constexpr std::string_view kReportsDirectory = ".reports";

}  // namespace nuthatch::hadoop
