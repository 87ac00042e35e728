#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nuthatch {

// A fault that ends a task or a command. The message is shown to the user as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A wrong command line. The command's usage follows the message.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Damaged bytes at a known place.
class CorruptError : public Error {
 public:
  CorruptError(std::string_view path, uint64_t offset, std::string_view cause);
};

// Damaged bytes met by a decoder that does not know their place. Whoever does turns it into a CorruptError.
class DecodeError : public Error {
 public:
  using Error::Error;
};

// Throws "cannot ACTION PATH: reason", taking the reason from errno.
[[noreturn]] void ThrowSystemError(std::string_view action, std::string_view path);

}  // namespace nuthatch
