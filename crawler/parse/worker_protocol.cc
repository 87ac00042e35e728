#include "crawler/parse/worker_protocol.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <span>

namespace nuthatch {
namespace {

// Waits in slices, so that however long the process is suspended, that costs only one.
bool AwaitSocket(pollfd wanted, double seconds) {
  constexpr int kSlices = 10;
  const int millis = seconds > 0 ? static_cast<int>(std::min(std::ceil(seconds * 1000 / kSlices), 2e9)) : -1;
  for (int slice = 0; slice < kSlices; ++slice) {
    if (poll(&wanted, 1, millis) != 0) return true;
  }
  return false;
}

// Repeats `transfer`, a send or a receive that does not block, until all the pieces have moved. It waits in
// poll: a blocked recv would also be woken, for nothing, whenever the other end took in what we had sent.
template <typename Transfer>
bool TransferAll(pollfd wanted, std::span<iovec> pieces, double seconds, const Transfer& transfer) {
  for (size_t moved = 0;;) {
    for (; !pieces.empty() && moved >= pieces[0].iov_len; pieces = pieces.subspan(1))
      moved -= pieces[0].iov_len;
    if (pieces.empty()) return true;
    pieces[0] = {static_cast<char*>(pieces[0].iov_base) + moved, pieces[0].iov_len - moved};
    msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
    const ssize_t count = transfer(wanted.fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count == 0) errno = EPIPE;
    if (count <= 0 && (errno != EAGAIN || !AwaitSocket(wanted, seconds))) return false;
    moved = std::max<ssize_t>(count, 0);
  }
}

bool ReceiveAll(int socket, iovec into, double seconds) {
  return TransferAll({socket, POLLIN}, {&into, 1}, seconds, recvmsg);
}

}  // namespace

WorkerRequest WorkerRequest::Read(DataInput& in) {
  WorkerRequest request{.task = {in.String(), in.Bool(), in.Bool(), {in.Bool(), in.Bool()}},
                        .starts_task = in.Bool(),
                        .body_file = in.String(),
                        .failure = in.String()};
  for (size_t left = in.Count(); left > 0; --left) request.new_sites.push_back(in.String());
  return request;
}

void WorkerRequest::Write(DataOutput& out) const {
  out.Text(task.segment);
  for (const bool flag :
       {task.store_content, task.parse, task.link_options.normalize, task.link_options.filter, starts_task}) {
    out.Bool(flag);
  }
  out.Text(body_file);
  out.Text(failure);
  out.Count(new_sites.size());
  for (const std::string& url : new_sites) out.Text(url);
}

bool SendFrames(int socket, std::initializer_list<std::string_view> frames, double seconds) {
  std::vector<uint64_t> sizes;
  sizes.reserve(frames.size());
  std::vector<iovec> pieces;
  for (const std::string_view frame : frames) {
    pieces.push_back({&sizes.emplace_back(frame.size()), sizeof(uint64_t)});
    pieces.push_back({const_cast<char*>(frame.data()), frame.size()});
  }
  return TransferAll({socket, POLLOUT}, pieces, seconds, sendmsg);
}

bool ReceiveFrame(int socket, std::string& appended_to, double seconds) {
  uint64_t size = 0;
  if (!ReceiveAll(socket, {&size, sizeof size}, seconds)) return false;
  const size_t start = appended_to.size();
  appended_to.resize(start + size);
  return ReceiveAll(socket, {appended_to.data() + start, size}, seconds);
}

}  // namespace nuthatch
