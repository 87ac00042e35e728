#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "segment/records/writable_map.h"

namespace nuthatch {

// A link as one of its pages sees it: `url` is the other end.
struct Link {
  std::string url;
  std::string anchor;
  WritableMap metadata;

  void Write(DataOutput& out) const;
  bool operator==(const Link&) const = default;
};

// Nutch added a metadata flag to outlinks in 1.8, and to inlinks in 1.21, with no version to tell the forms
// apart. The one that reads to exactly the record's end is right; `read(in, flagged)` tries one.
template <typename Read>
auto ReadEitherLinkForm(DataInput& in, Read read) {
  const DataInput start = in;
  try {
    auto record = read(in, true);
    in.ExpectEnd();
    return record;
  } catch (const DecodeError&) {
    in = start;
    return read(in, false);
  }
}

std::vector<Link> ReadLinks(DataInput& in, bool flagged);
void WriteLinks(DataOutput& out, const std::vector<Link>& links);

// The links to one URL.
struct Inlinks {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.crawl.Inlinks";

  std::vector<Link> links;

  // Reads to the end of `in`.
  static Inlinks Read(DataInput& in);
  void Write(DataOutput& out) const { WriteLinks(out, links); }
  bool operator==(const Inlinks&) const = default;
};

}  // namespace nuthatch
