#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/directory.h"
#include "base/process_group.h"
#include "mapreduce/hadoop/frames.h"

namespace nuthatch::hadoop {

// The Java process that hands jobs to Hadoop, one at a time. It ends its job if this process dies. Not
// thread-safe.
class Submitter {
 public:
  struct Request {
    std::map<std::string, std::string> properties;  // Hadoop's.
    std::string description;
    std::vector<std::string> files;
  };

  Submitter();
  Submitter(const Submitter&) = delete;
  Submitter& operator=(const Submitter&) = delete;
  ~Submitter();

  // Passes on each frame of news, and returns the last: 'D' or 'E'. Throws if Java does not start or dies.
  Frame Run(Request request, const std::function<void(const Frame&)>& hear);

 private:
  std::string Inside(std::string_view name) const { return JoinPath(directory_.Path(), name); }
  void Link(const std::string& file, std::string_view name) const;
  [[noreturn]] void Fail() const;

  ScratchDirectory directory_{CreateTemporaryDirectory()};
  std::string build_;
  Descriptor log_ = Descriptor::Temporary();
  Descriptor socket_;
  ProcessGroup process_;
  bool is_busy_ = false;
};

}  // namespace nuthatch::hadoop
