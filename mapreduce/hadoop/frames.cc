#include "mapreduce/hadoop/frames.h"

#include <mutex>

#include "base/bytes.h"
#include "base/file.h"

namespace nuthatch::hadoop {
namespace {

constexpr std::string_view kPeer = "the pipe to Hadoop";

}  // namespace

std::optional<Frame> ReadFrame(int fd) {
  char head[5];
  if (ReadFully(fd, head, sizeof head, kPeer) < sizeof head) return std::nullopt;
  Frame frame{head[0], std::string(LoadBigEndian<uint32_t>(head + 1), '\0')};
  if (ReadFully(fd, frame.bytes.data(), frame.bytes.size(), kPeer) < frame.bytes.size()) return std::nullopt;
  return frame;
}

void WriteFrame(int fd, char tag, std::string_view bytes) {
  static std::mutex mutex;
  std::string head(1, tag);
  AppendBigEndian(head, static_cast<uint32_t>(bytes.size()));
  const std::lock_guard lock(mutex);
  WriteFully(fd, head, kPeer);
  WriteFully(fd, bytes, kPeer);
}

}  // namespace nuthatch::hadoop
