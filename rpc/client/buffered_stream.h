#pragma once

#include <kj/async-io.h>

#include <array>
#include <string>

namespace nuthatch::rpc {

// Makes one system call of the small reads that a message takes, and one of all that is written before the
// event loop next rests. Each write that is saved would also have woken the peer.
class BufferedStream final : public kj::AsyncIoStream {
 public:
  explicit BufferedStream(kj::Own<kj::AsyncIoStream> inner) : inner_(kj::mv(inner)) {}

  // The next byte, which stays unread; 0 at the end.
  kj::Promise<char> Peek();

  // Until what has been written has left. Whatever has not is lost with the stream.
  kj::Promise<void> Flush() { return flushed_.addBranch(); }

  kj::Promise<size_t> tryRead(void* buffer, size_t least, size_t most) override;
  kj::Promise<void> write(const void* buffer, size_t size) override;
  kj::Promise<void> write(kj::ArrayPtr<const kj::ArrayPtr<const kj::byte>> pieces) override;
  kj::Promise<void> whenWriteDisconnected() override { return inner_->whenWriteDisconnected(); }
  void shutdownWrite() override;

 private:
  static constexpr size_t kBufferBytes = 8 << 10;
  static constexpr size_t kMostPendingBytes = 64 << 10;

  kj::Promise<void> Fill(size_t least);
  size_t TakeUnread(void* buffer, size_t most);

  kj::Own<kj::AsyncIoStream> inner_;
  std::array<char, kBufferBytes> input_;
  std::string_view unread_;
  std::string pending_;
  std::string sending_;
  kj::ForkedPromise<void> flushed_ = kj::Promise<void>(kj::READY_NOW).fork();
};

}  // namespace nuthatch::rpc
