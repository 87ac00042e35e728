#pragma once

#include <string>
#include <string_view>

#include "segment/records/metadata.h"

namespace nuthatch {

// A fetched document.
struct Content {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.protocol.Content";

  std::string url;
  std::string base;
  std::string body;
  std::string content_type;
  Metadata metadata;  // The response's headers, and Nutch's keys.

  static Content Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const Content&) const = default;
};

}  // namespace nuthatch
