#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "segment/records/record.h"

namespace nuthatch {

// How a request ended. A fetch datum keeps it under kProtocolStatusKey.
struct ProtocolStatus {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.protocol.ProtocolStatus";

  enum class Code : uint8_t {
    kSuccess = 1,
    kFailed = 2,
    kProtoNotFound = 10,
    kGone = 11,
    kMoved = 12,
    kTempMoved = 13,
    kNotFound = 14,
    kRetry = 15,
    kException = 16,
    kAccessDenied = 17,
    kRobotsDenied = 18,
    kRedirExceeded = 19,
    kNotFetching = 20,
    kNotModified = 21,
    kWouldBlock = 22,
    kBlocked = 23,
  };

  Code code = Code::kSuccess;
  int64_t last_modified = 0;
  std::vector<std::string> args;  // A message, or a redirect's target.

  static ProtocolStatus Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const ProtocolStatus&) const = default;
};

// How a parse ended.
struct ParseStatus {
  enum class Major : uint8_t { kNotParsed = 0, kSuccess = 1, kFailed = 2 };
  enum class Minor : uint16_t {
    kNone = 0,
    kRedirect = 100,  // A meta refresh: args are its target and its delay in seconds.
    kException = 200,
    kTruncated = 202,
    kInvalidFormat = 203,
  };

  Major major = Major::kSuccess;
  Minor minor = Minor::kNone;
  std::vector<std::string> args;

  bool Succeeded() const { return major == Major::kSuccess; }

  static ParseStatus Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const ParseStatus&) const = default;
};

}  // namespace nuthatch
