#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "segment/table.h"

// The contract between a job and whatever runs it.
//
// Tasks may run in any order, at once, or on other machines. So they share no memory: a mapper or reducer is
// made from settings that were fixed beforehand, the time and any random seed among them, and reports only
// through its output files and counters. recipe.h carries the settings there. A task may read paths on
// HDFS, but none of the driver's machine. It may let a DecodeError escape; the runner adds the place.

namespace nuthatch {

// Named sums. A reference to one stays valid, so a hot loop can keep it.
using Counters = std::map<std::string, int64_t, std::less<>>;

// The counter's value, or 0.
int64_t CounterValue(const Counters& counters, std::string_view name);

struct JobInput {
  enum class Kind {
    // A table whose records go to the mapper.
    kMapped,
    // A text file whose lines go to the mapper, each as a value with its line number as the key.
    kLines,
    // A table of MapFiles whose records go straight to the reducers. Where it can, the runner merges them in
    // with no shuffle.
    kSorted,
    // A file that one mapper reads for itself: its only record has the file's path as the value.
    kWhole,
  };

  Kind kind;
  std::string path;
  std::string_view java_class;  // Of a table's records.

  bool IsTable() const { return kind == Kind::kMapped || kind == Kind::kSorted; }
};

// Takes a mapper's or a combiner's records.
class Emitter {
 public:
  virtual ~Emitter() = default;

  // Keys sort as plain bytes. The values of one key do too, so a value's first bytes act as a suffix of the
  // key: that is the secondary sort, and it makes the order the same under every runner.
  virtual void Emit(std::string_view key, std::string_view value) = 0;
};

// The values of one key, streamed: first those of each kSorted input, in the inputs' order, then the emitted
// ones. Those that a reducer leaves unread are skipped.
class Values {
 public:
  static constexpr size_t kEmitted = SIZE_MAX;

  virtual ~Values() = default;

  virtual bool Next() = 0;

  // The position in Job::inputs of the current value's input, or kEmitted.
  virtual size_t Input() const = 0;

  // Lasts until Next. A value that is never asked for may never be read or expanded.
  virtual std::string_view Value() = 0;

  // The value for AppendStored, which spares compressing it again if it came from a table that has it so.
  std::string Deflated();

 private:
  virtual std::string_view DeflatedAtHand() { return {}; }
};

class Mapper {
 public:
  virtual ~Mapper() = default;

  virtual void Map(std::string_view key, std::string_view value, Emitter& out) = 0;

  // Called after the task's last record.
  virtual void Finish(Emitter&) {}
};

class Reducer {
 public:
  virtual ~Reducer() = default;

  // Keys come in ascending order.
  virtual void Reduce(std::string_view key, Values& values) = 0;

  // Called once, even if there was no key. Closes the outputs.
  virtual void Finish() = 0;
};

// A task's two directories exist, are local, and may be shared with other tasks, so its files need names of
// their own. What it leaves in `directory` joins the job's output; `scratch` goes with the job.

struct MapTask {
  size_t input;  // A position in Job::inputs.
  Counters& counters;
  size_t number;  // Differs among a job's mappers.
  std::string directory;
  std::string scratch;
};

struct ReduceTask {
  size_t partition;
  Counters& counters;
  std::string directory;
  std::string scratch;

  // The path of this task's part of a named output, whose directory now exists. The empty name is the job's
  // main output, whose parts lie in the output directory itself.
  std::string OutputPart(std::string_view name = {}) const;
};

struct Job {
  std::string name;

  // With none, the job is its reducers' calls of Finish.
  std::vector<JobInput> inputs;

  // May be empty if all inputs are kSorted.
  std::function<std::unique_ptr<Mapper>(const MapTask&)> make_mapper;

  size_t partitions = 1;
  size_t (*partition)(std::string_view key, size_t partitions) = HashPartition;

  // Optional. Replaces some of one key's emitted values with fewer, under the same key and in byte order. It
  // may run any number of times, or never.
  std::function<void(std::string_view key, Values& values, Emitter& out)> combine;

  std::function<std::unique_ptr<Reducer>(const ReduceTask&)> make_reducer;

  // For tasks that act on the world: no two attempts at one may run at once, and on a cluster each kWhole
  // input gets a task of its own.
  bool runs_once = false;

  // Local files that a cluster puts in each task's working directory, under their base names.
  std::vector<std::string> files;

  // Set by SetTasks. A job without one runs only in this process.
  struct Recipe {
    std::string name;
    std::string config;
    std::string arguments;
  } recipe;

  // Makes `value` last as long as the job, so that the functions above can refer to it.
  template <typename T>
  const T& Keep(T value) {
    return *static_cast<const T*>(kept.emplace_back(std::make_shared<const T>(std::move(value))).get());
  }
  std::vector<std::shared_ptr<const void>> kept;
};

class JobRunner {
 public:
  virtual ~JobRunner() = default;

  // Runs the job into the existing directory `output`, which the caller then publishes or, after an
  // exception, discards. Returns the sums of all tasks' counters.
  virtual Counters Run(const Job& job, const std::string& output) = 0;

  // How many partitions suit a job that reads this much, when nothing else decides.
  virtual size_t PartitionsFor(uint64_t input_bytes) const = 0;
};

}  // namespace nuthatch
