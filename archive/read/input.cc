#include "archive/read/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace nuthatch::archive {
namespace {

constexpr size_t kChunkBytes = 256 << 10;
constexpr std::string_view kGzipStart = "\x1f\x8b\x08";
constexpr int kGzipWindow = 16 + MAX_WBITS;

// A damaged member can run on over the members after it before that shows.
constexpr size_t kRewindBytes = 4 << 20;

// Enough of a member to tell whether it starts a record.
constexpr size_t kTrialBytes = 8 << 10;

int InflateInto(z_stream& stream, std::string_view packed, char* into, size_t room) {
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(into);
  stream.avail_out = room;
  return inflate(&stream, Z_NO_FLUSH);
}

}  // namespace

std::string Place::Describe() const {
  return fmt::format("offset {}{}", offset, expanded == 0 ? "" : fmt::format(" (+{} expanded)", expanded));
}

Input::Input(const std::string& path, StartsRecord starts_record, const std::string& name)
    : name_(name.empty() ? path : name),
      file_(path == "-" ? Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0))
                        : Descriptor::Open(path, O_RDONLY)),
      starts_record_(starts_record) {
  // The first member may be the damaged one.
  const bool named_gzip = name_.ends_with("arc.gz") && !starts_record(PeekLine(0, kTrialBytes));
  if (!named_gzip && !Peek(kGzipStart.size()).starts_with(kGzipStart)) return;
  packed_.assign(plain_, 0, std::exchange(end_, 0));
  stream_ = std::make_unique<z_stream>();
  if (inflateInit2(stream_.get(), kGzipWindow) != Z_OK) throw std::bad_alloc();
}

Input::~Input() {
  if (stream_) inflateEnd(stream_.get());
}

Place Input::Here() const {
  return members_.empty() ? Place{position_} : Place{members_[0].offset, position_ - members_[0].position};
}

std::string_view Input::Peek(size_t count) {
  while (end_ - begin_ < count + (in_member_ ? 1 : 0) && Fill()) continue;
  Skip(0);
  return {plain_.data() + begin_, end_ - begin_};
}

std::string_view Input::PeekLine(size_t from, size_t limit) {
  while (true) {
    const std::string_view bytes = Peek(from + 1).substr(0, limit);
    if (const size_t end = bytes.find('\n', from); end != bytes.npos) return bytes.substr(0, end + 1);
    if (bytes.size() <= from) return bytes;
    from = bytes.size();
  }
}

std::optional<std::string> Input::PeekFar(uint64_t distance, size_t count) const {
  const off_t next = IsGzip() ? -1 : lseek(file_.Get(), 0, SEEK_CUR);
  if (next < 0) return std::nullopt;
  std::string bytes(count, '\0');
  const ssize_t got =
      pread(file_.Get(), bytes.data(), count, static_cast<off_t>(next - (end_ - begin_) + distance));
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

void Input::Skip(size_t count) {
  begin_ += count;
  position_ += count;
  while (members_.size() > 1 && members_[1].position <= position_) members_.pop_front();
}

size_t Input::LeftInMember() const {
  return members_.size() > 1 ? members_[1].position - position_ : end_ - begin_;
}

size_t Input::Read(char* into, size_t count) {
  ssize_t got = 0;
  while ((got = read(file_.Get(), into, count)) < 0) {
    if (errno != EINTR) ThrowSystemError("read", name_);
  }
  bytes_read_ += got;
  return got;
}

bool Input::ReadPacked() {
  if (packed_begin_ > 2 * kRewindBytes) {
    packed_.erase(0, packed_begin_ - kRewindBytes);
    packed_begin_ = kRewindBytes;
  }
  const size_t size = packed_.size();
  packed_.resize(size + kChunkBytes);
  packed_.resize(size + Read(packed_.data() + size, kChunkBytes));
  return packed_.size() > size;
}

bool Input::Fill() {
  if (plain_.size() - end_ < kChunkBytes) {
    std::memmove(plain_.data(), plain_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    plain_.resize(std::max(plain_.size(), end_ + end_ / 4 + 4 * kChunkBytes));
  }
  if (IsGzip()) return !damage_ && Inflate();
  const size_t got = Read(plain_.data() + end_, kChunkBytes);
  end_ += got;
  return got > 0;
}

// libdeflate is three times as fast as zlib, but takes only a sound member that is all at hand.
bool Input::InflateSmallMember() {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  size_t taken = 0;
  size_t made = 0;
  if (libdeflate_gzip_decompress_ex(inflater.get(), packed_.data() + packed_begin_,
                                    packed_.size() - packed_begin_, plain_.data() + end_,
                                    plain_.size() - end_, &taken, &made) != LIBDEFLATE_SUCCESS) {
    return false;
  }
  packed_begin_ += taken;
  end_ += made;
  return true;
}

bool Input::Inflate() {
  if (!in_member_) {
    // Tape and tar pad with zeros.
    packed_begin_ = std::min(packed_.find_first_not_of('\0', packed_begin_), packed_.size());
    if (packed_begin_ == packed_.size()) return ReadPacked();
    members_.push_back({position_ + (end_ - begin_), bytes_read_ - (packed_.size() - packed_begin_)});
    if (InflateSmallMember()) return true;
    inflateReset(stream_.get());
    in_member_ = true;
  }
  const int result = InflateInto(*stream_, std::string_view(packed_).substr(packed_begin_),
                                 plain_.data() + end_, kChunkBytes);
  packed_begin_ = packed_.size() - stream_->avail_in;
  end_ += kChunkBytes - stream_->avail_out;
  if (result == Z_STREAM_END) {
    in_member_ = false;
  } else if (result == Z_BUF_ERROR) {
    if (!ReadPacked()) Fail("the gzip data is cut short", false);
  } else if (result != Z_OK) {
    const std::string_view message = stream_->msg != nullptr ? stream_->msg : zError(result);
    Fail(fmt::format("bad gzip data ({})", message), message.ends_with(" check"));
  }
  return !damage_;
}

// What came out before other faults is left for the records' own framing to judge.
void Input::Fail(std::string cause, bool is_output_suspect) {
  const Member member = members_.back();
  damage_ = {{member.offset}, std::move(cause)};
  in_member_ = false;
  if (is_output_suspect) end_ = begin_ + (std::max(member.position, position_) - position_);
  packed_begin_ = packed_.size() - std::min<uint64_t>(packed_.size(), bytes_read_ - member.offset - 1);
  if (!FindNextMember()) packed_begin_ = packed_.size();
}

bool Input::FindNextMember() {
  std::string trial(kTrialBytes, '\0');
  for (bool has_more = true;; ++packed_begin_) {
    size_t found = 0;
    while ((found = packed_.find(kGzipStart, packed_begin_)) == std::string::npos) {
      packed_begin_ = std::max(packed_begin_, packed_.size() - std::min(packed_.size(), kGzipStart.size()));
      if (!ReadPacked()) return false;
    }
    packed_begin_ = found;
    while (has_more && packed_.size() - packed_begin_ < kTrialBytes) has_more = ReadPacked();
    inflateReset(stream_.get());
    InflateInto(*stream_, std::string_view(packed_).substr(packed_begin_, kTrialBytes), trial.data(),
                kTrialBytes);
    if (starts_record_({trial.data(), kTrialBytes - stream_->avail_out})) return true;
  }
}

}  // namespace nuthatch::archive
