#include "rpc/client/buffered_stream.h"

namespace nuthatch::rpc {

kj::Promise<void> BufferedStream::Fill(size_t least) {
  return inner_->tryRead(input_.data(), least, input_.size()).then([this](size_t count) {
    unread_ = {input_.data(), count};
  });
}

size_t BufferedStream::TakeUnread(void* buffer, size_t most) {
  const size_t count = unread_.copy(static_cast<char*>(buffer), most);
  unread_.remove_prefix(count);
  return count;
}

kj::Promise<char> BufferedStream::Peek() {
  if (!unread_.empty()) return char{unread_[0]};
  return Fill(1).then([this] { return unread_.empty() ? '\0' : unread_[0]; });
}

kj::Promise<size_t> BufferedStream::tryRead(void* buffer, size_t least, size_t most) {
  const size_t taken = TakeUnread(buffer, most);
  if (taken >= least) return taken;
  char* const rest = static_cast<char*>(buffer) + taken;
  if (least - taken > kBufferBytes) {
    return inner_->tryRead(rest, least - taken, most - taken).then([taken](size_t count) {
      return taken + count;
    });
  }
  return Fill(least - taken).then([this, taken, rest, most] {
    return taken + TakeUnread(rest, most - taken);
  });
}

kj::Promise<void> BufferedStream::write(const void* buffer, size_t size) {
  if (size > kMostPendingBytes)
    return Flush().then([this, buffer, size] { return inner_->write(buffer, size); });
  const kj::ArrayPtr<const kj::byte> piece(static_cast<const kj::byte*>(buffer), size);
  return write({&piece, 1});
}

kj::Promise<void> BufferedStream::write(kj::ArrayPtr<const kj::ArrayPtr<const kj::byte>> pieces) {
  size_t size = 0;
  for (const auto& piece : pieces) size += piece.size();
  if (size > kMostPendingBytes) return Flush().then([this, pieces] { return inner_->write(pieces); });
  if (pending_.empty() && size > 0) {
    flushed_ = Flush()
                   .then([this] {
                     return kj::evalLast([this] {
                       sending_.swap(pending_);
                       pending_.clear();
                       return inner_->write(sending_.data(), sending_.size());
                     });
                   })
                   .fork();
  }
  for (const auto& piece : pieces) pending_.append(piece.asChars().begin(), piece.size());
  return pending_.size() > kMostPendingBytes ? Flush() : kj::READY_NOW;
}

void BufferedStream::shutdownWrite() {
  flushed_ = Flush().then([this] { inner_->shutdownWrite(); }).fork();
}

}  // namespace nuthatch::rpc
