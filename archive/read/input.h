#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

struct z_stream_s;

namespace nuthatch::archive {

struct Place {
  // "offset 1197".
  std::string Describe() const;
  bool operator==(const Place&) const = default;

  uint64_t offset = 0;    // In the file; if that is gzip, of the member.
  uint64_t expanded = 0;  // How far into the member's plain bytes.
};

struct Damage {
  Place place;
  std::string cause;
};

// The plain bytes of a file or a pipe that may be gzip members. Damaged gzip makes the bytes seem to end;
// after TakeDamage they go on at the next member that starts a record.
class Input {
 public:
  using StartsRecord = bool (*)(std::string_view);

  // "-" is standard input. `name` is for messages, and its ending hints at the format; by default, the path.
  Input(const std::string& path, StartsRecord starts_record, const std::string& name = {});
  ~Input();

  const std::string& Name() const { return name_; }
  bool IsGzip() const { return stream_ != nullptr; }
  uint64_t BytesRead() const { return bytes_read_; }
  Place Here() const;

  // At least `count` bytes, unless they end first. The view lasts until the next Peek. If a member ends with
  // them, it has passed its checksum.
  std::string_view Peek(size_t count);

  // Up to and including the first line feed at or after `from`; without one at the end or past `limit`.
  std::string_view PeekLine(size_t from, size_t limit);

  // Some bytes from far ahead, if this is a plain file.
  std::optional<std::string> PeekFar(uint64_t distance, size_t count) const;

  // Passes bytes that have been peeked at.
  void Skip(size_t count);

  // How many of the bytes at hand come before another member starts.
  size_t LeftInMember() const;

  const std::optional<Damage>& PendingDamage() const { return damage_; }
  std::optional<Damage> TakeDamage() { return std::exchange(damage_, std::nullopt); }

 private:
  struct Member {
    uint64_t position;  // Among the plain bytes.
    uint64_t offset;
  };

  size_t Read(char* into, size_t count);
  bool ReadPacked();
  bool Fill();
  bool Inflate();
  bool InflateSmallMember();
  void Fail(std::string cause, bool is_output_suspect);
  bool FindNextMember();

  std::string name_;
  Descriptor file_;
  StartsRecord starts_record_;
  uint64_t bytes_read_ = 0;

  std::string plain_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t position_ = 0;  // Of plain_[begin_].

  std::unique_ptr<z_stream_s> stream_;
  std::string packed_;  // The last bytes read.
  size_t packed_begin_ = 0;
  std::deque<Member> members_;  // From the one that holds position_.
  bool in_member_ = false;
  std::optional<Damage> damage_;
};

}  // namespace nuthatch::archive
