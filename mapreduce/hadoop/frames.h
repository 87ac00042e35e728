#pragma once

#include <optional>
#include <string>
#include <string_view>

// What passes between this program and the Java shim: a tag, a 4-byte big-endian size, and that many bytes.
// shim/Frame.java lists the tags.

namespace nuthatch::hadoop {

struct Frame {
  char tag;
  std::string bytes;
};

// Empty at the end of the stream, also if that cuts a frame short.
std::optional<Frame> ReadFrame(int fd);

// Thread-safe.
void WriteFrame(int fd, char tag, std::string_view bytes);

}  // namespace nuthatch::hadoop
