#include "base/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace nuthatch {

CorruptError::CorruptError(std::string_view path, uint64_t offset, std::string_view cause)
    : Error(fmt::format("{} is damaged at byte {}: {}", path, offset, cause)) {}

void ThrowSystemError(std::string_view action, std::string_view path) {
  const std::string reason = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {} {}: {}", action, path, reason));
}

}  // namespace nuthatch
