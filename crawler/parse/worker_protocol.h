#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crawler/url/link_rules.h"
#include "segment/records/record.h"

// What a process and its parser worker, a child from the same build, say over their socket. Each message is
// a frame: an 8-byte size and that many bytes.
//
//   once, to the worker      the serialised Config
//   for each document, to it a WorkerRequest, then the Content
//   and back                 the document's PageRecords, in two frames; then a ParseReport

namespace nuthatch {

// The hidden command that runs a worker.
inline constexpr std::string_view kParserWorkerCommand = "parser-worker";

// How a worker exits when it meets its memory cap.
inline constexpr int kWorkerOutOfMemory = 3;

// What is wanted of each document of one segment.
struct ParseTask {
  std::string segment;
  bool store_content = false;
  bool parse = true;
  LinkRules::Options link_options;
};

struct WorkerRequest {
  ParseTask task;
  bool starts_task = false;            // The worker must read the segment's scope.
  std::vector<std::string> new_sites;  // URLs that have joined the scope since the last request.
  std::string body_file;               // Holds the body, if the Content does not.
  std::string failure;                 // If not empty, why the document is not to be parsed again.

  static WorkerRequest Read(DataInput& in);
  void Write(DataOutput& out) const;
};

// Both return false, with errno set, if the other end has gone; with EAGAIN, if it has done nothing for
// `seconds`, unless that is 0. Frames that are sent together wake it only once.
[[nodiscard]] bool SendFrames(int socket, std::initializer_list<std::string_view> frames, double seconds = 0);
[[nodiscard]] bool ReceiveFrame(int socket, std::string& appended_to, double seconds = 0);

}  // namespace nuthatch
