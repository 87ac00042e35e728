#include "base/hdfs/range_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "base/hdfs/client.h"
#include "base/hdfs/operations.h"

namespace nuthatch::hdfs {
namespace {

constexpr size_t kLeastWindowBytes = 64 << 10;
constexpr size_t kMostWindowBytes = 16 << 20;
constexpr size_t kAllWindowsBytes = 64 << 20;

std::atomic<size_t> open_readers = 0;

}  // namespace

RangeReader::RangeReader(std::string path) : path_(std::move(path)) {
  const std::optional<FileFacts> facts = Examine(path_);
  if (!facts) throw Error(fmt::format("cannot open {}: No such file or directory", path_));
  if (facts->is_directory) throw Error(path_ + " is a directory, not a file");
  id_ = facts->id;
  size_ = facts->size;
  ++open_readers;
}

RangeReader::~RangeReader() { --open_readers; }

void RangeReader::Fill(uint64_t offset, size_t wanted) {
  const size_t ahead = offset == window_start_ + window_.size() ? 4 * window_.size() : 0;
  const size_t fair = std::max(wanted, std::min(ahead, kAllWindowsBytes / open_readers));
  const uint64_t length =
      std::min<uint64_t>(std::clamp(fair, kLeastWindowBytes, kMostWindowBytes), size_ - offset);
  std::string().swap(window_);
  Answer answer = Ask({.method = "GET",
                       .path = path_,
                       .query = fmt::format("op=OPEN&offset={}&length={}&buffersize=131072", offset, length),
                       .id = id_,
                       .reply_bytes = length});
  if (answer.IsMissing()) throw Error(fmt::format("cannot read {}: it was removed meanwhile", path_));
  answer.Require("read", path_);
  if (answer.body.size() != length)
    throw Error(fmt::format("cannot read {}: the server sent another range", path_));
  window_ = std::move(answer.body);
  window_start_ = offset;
}

size_t RangeReader::Read(uint64_t offset, char* into, size_t count) {
  const std::lock_guard lock(mutex_);
  size_t done = 0;
  while (done < count && offset + done < size_) {
    const uint64_t next = offset + done;
    if (next < window_start_ || next >= window_start_ + window_.size()) Fill(next, count - done);
    done += window_.copy(into + done, count - done, next - window_start_);
  }
  return done;
}

}  // namespace nuthatch::hdfs
