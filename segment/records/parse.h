#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "segment/records/links.h"
#include "segment/records/metadata.h"
#include "segment/records/status.h"

namespace nuthatch {

// All that parsing found in a page but its text.
struct ParseData {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.parse.ParseData";

  ParseStatus status;
  std::string title;
  std::vector<Link> outlinks;
  Metadata content_metadata;
  Metadata parse_metadata;

  // Reads to the end of `in`.
  static ParseData Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const ParseData&) const = default;
};

struct ParseText {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.parse.ParseText";

  std::string text;

  static ParseText Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const ParseText&) const = default;
};

}  // namespace nuthatch
