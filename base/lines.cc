#include "base/lines.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace nuthatch {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

bool HasUtf16Mark(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

}  // namespace

std::string WithoutByteOrderMark(std::string bytes) {
  if (bytes.starts_with(kUtf8Mark)) return bytes.erase(0, kUtf8Mark.size());
  if (!HasUtf16Mark(bytes)) return bytes;
  std::string text;
  const auto size = static_cast<int32_t>(std::min<size_t>(bytes.size(), INT32_MAX));
  return icu::UnicodeString(bytes.data(), size, "UTF-16").toUTF8String(text);
}

bool IsUtf8Text(std::string_view bytes) {
  UErrorCode error = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int32_t>(bytes.size()), &error);
  return error != U_INVALID_CHAR_FOUND && !bytes.contains('\0');
}

LineReader::LineReader(const std::string& path)
    : path_(path == "-" ? "standard input" : path),
      file_(path == "-" ? Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0))
                        : Descriptor::Open(path, O_RDONLY)),
      buffer_(64 << 10, '\0') {}

bool LineReader::Fill() {
  if (end_ - begin_ > kMaxLineBytes) {
    throw Error(
        fmt::format("{}:{}: the line is longer than {} MiB", path_, line_number_ + 1, kMaxLineBytes >> 20));
  }
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  if (end_ + 1 == buffer_.size()) buffer_.resize(std::min(buffer_.size() * 2, kMaxLineBytes + 2));
  ssize_t got = 0;
  while ((got = read(file_.Get(), buffer_.data() + end_, buffer_.size() - end_ - 1)) < 0) {
    if (errno != EINTR) ThrowSystemError("read", path_);
  }
  end_ += static_cast<size_t>(got);
  bytes_read_ += static_cast<uint64_t>(got);
  if (bytes_read_ == end_ && line_number_ == 0 && HasUtf16Mark({buffer_.data(), end_})) ConvertUtf16();
  buffer_[end_] = '\0';  // Stops strcspn.
  return got > 0 && end_ > 0;
}

void LineReader::ConvertUtf16() {
  constexpr size_t kStep = 1 << 20;
  for (size_t got = kStep; got == kStep; end_ += got) {
    if (end_ > kMaxLineBytes) {
      throw Error(
          fmt::format("{} is UTF-16 text of over {} MiB; save it as UTF-8", path_, kMaxLineBytes >> 20));
    }
    buffer_.resize(end_ + kStep);
    got = ReadFully(file_.Get(), buffer_.data() + end_, kStep, path_);
  }
  buffer_.resize(end_);
  buffer_ = WithoutByteOrderMark(std::move(buffer_));
  bytes_read_ = end_ = buffer_.size();
  buffer_.resize(end_ + 2);
}

bool LineReader::Next(std::string_view& line) {
  if (begin_ == end_ && !Fill()) return false;
  if (std::exchange(after_carriage_return_, false) && buffer_[begin_] == '\n') {
    ++begin_;
    if (begin_ == end_ && !Fill()) return false;
  }
  size_t length = 0;
  while (true) {
    length += std::strcspn(buffer_.data() + begin_ + length, "\r\n");
    if (begin_ + length == end_) {
      if (!Fill()) break;
    } else if (buffer_[begin_ + length] == '\0') {
      // A file that was preallocated or is sparse holds long runs of them.
      while (begin_ + length < end_ && buffer_[begin_ + length] == '\0') ++length;
    } else {
      break;
    }
  }
  line = {buffer_.data() + begin_, length};
  begin_ += length;
  if (begin_ < end_) after_carriage_return_ = buffer_[begin_++] == '\r';

  ++line_number_;
  // Files joined with cat carry a mark at the start of each.
  if (line.starts_with(kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
  return true;
}

std::string LineReader::Place() const { return fmt::format("{}:{}", path_, line_number_); }

}  // namespace nuthatch
