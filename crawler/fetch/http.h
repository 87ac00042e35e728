#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crawler/fetch/ip_address.h"
#include "crawler/hosts/host_settings.h"
#include "segment/records/metadata.h"

namespace nuthatch {

class WantedTypes;

struct HttpRequest {
  std::string url;
  std::vector<IpAddress> addresses;     // No other is connected to, but a proxy's.
  size_t max_bytes = 0;                 // Of the decoded body.
  const WantedTypes* types = nullptr;   // Null for any.
  std::string spill_path;               // Where the body goes if memory is short.
  std::vector<std::string> conditions;  // Header lines.
  const HostSettings::Credentials* credentials = nullptr;
};

struct HttpResponse {
  enum class Ending {
    kWhole,
    kCut,       // At max_bytes, unless stops_short.
    kUnwanted,  // Of a type that no parser reads. It has no body.
    kStale,  // A kept-alive connection closed without a reply, or HTTP/2 failed: asking again may well work.
    kFailed,
  };

  bool HasReply() const { return ending < Ending::kStale; }
  bool IsSuccess() const { return status == 200 || status == 203; }
  bool IsRedirect() const { return status / 100 == 3 && !location.empty(); }

  Ending ending = Ending::kWhole;
  std::string failure;  // Without a reply: a phrase for the kind of cause,
  std::string detail;   // and what more is known.
  int64_t duration = 0;

  int status = 0;
  bool is_unchanged = false;  // A 304 that answers the request's conditions.
  Metadata headers;           // As valid UTF-8.
  std::string location;       // As sent.
  int64_t retry_after = 0;

  // Only a success has these.
  std::string media_type;
  std::string body;
  std::string body_file;  // If not empty, holds the body instead. The receiver removes it.
  size_t body_bytes = 0;
  bool stops_short = false;  // The reply is whole, but the compressed stream in it is not.
};

}  // namespace nuthatch
