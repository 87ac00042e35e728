#include "segment/records/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/clock.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

template <typename Number>
std::string JavaNumber(Number number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const bool plain = number == 0 || (std::abs(number) >= static_cast<Number>(1e-3) && std::abs(number) < 1e7);
  std::array<char, 64> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string_view text(buffer.begin(),
                              std::to_chars(buffer.begin(), buffer.end(), number, format).ptr);
  const size_t exponent = text.find('e');
  std::string digits(text.substr(0, exponent));
  if (!digits.contains('.')) digits += ".0";
  return plain ? digits : fmt::format("{}E{}", digits, *ParseInt(text.substr(exponent + 1)));
}

std::string DescribeArgs(const std::vector<std::string>& args) {
  if (args.size() == 1) return ": " + args[0];
  std::string text;
  for (size_t i = 0; i < args.size(); ++i) text += fmt::format(", args[{}]={}", i, args[i]);
  return text;
}

std::string_view ProtocolCodeName(size_t code) {
  constexpr std::array<std::string_view, 14> kFromTen = {
      "proto_not_found", "gone",        "moved",         "temp_moved",    "notfound",
      "retry",           "exception",   "access_denied", "robots_denied", "redir_exceeded",
      "notfetching",     "notmodified", "wouldblock",    "blocked"};
  if (code == 1 || code == 2) return code == 1 ? "success" : "failed";
  return code >= 10 && code - 10 < kFromTen.size() ? kFromTen[code - 10] : "null";
}

struct WritableDescriber {
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(int32_t number) const { return std::to_string(number); }
  std::string operator()(int64_t number) const { return std::to_string(number); }
  std::string operator()(float number) const { return JavaFloat(number); }

  std::string operator()(const ProtocolStatus& status) const {
    const auto code = static_cast<size_t>(status.code);
    return fmt::format("{}({}), lastModified={}{}", ProtocolCodeName(code), code, status.last_modified,
                       DescribeArgs(status.args));
  }

  std::string operator()(const OpaqueWritable& opaque) const {
    DataInput in(opaque.bytes);
    const std::string_view name = opaque.java_class;
    if (name.ends_with(".BooleanWritable")) return in.Byte() != 0 ? "true" : "false";
    if (name.ends_with(".DoubleWritable")) return JavaDouble(std::bit_cast<double>(in.Long()));
    if (name.ends_with(".VIntWritable") || name.ends_with(".VLongWritable"))
      return std::to_string(in.VLong());
    return name.ends_with(".NullWritable") ? "(null)" : ToHex(opaque.bytes);
  }
};

// Nutch prints names in the order of a Java HashMap's buckets.
std::string DescribeMetadata(const Metadata& metadata, std::string_view separator, std::string_view equals) {
  std::vector<Metadata::Entry> entries = metadata.Entries();
  size_t names = 0;
  for (size_t i = 0; i < entries.size(); ++i)
    names += i == 0 || entries[i].first != entries[i - 1].first ? 1 : 0;
  uint32_t buckets = 16;
  while (names > buckets / 4 * 3) buckets *= 2;
  const auto bucket = [buckets](const Metadata::Entry& entry) {
    uint32_t hash = 0;
    for (const unsigned char c : entry.first) hash = 31 * hash + c;
    return (hash ^ hash >> 16) % buckets;
  };
  std::stable_sort(entries.begin(), entries.end(),
                   [&](const auto& a, const auto& b) { return bucket(a) < bucket(b); });

  std::string text;
  for (const auto& [name, value] : entries) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : separator, name, equals, value);
  }
  return text;
}

std::string DescribeLinkMetadata(const Link& link) {
  std::string text;
  for (const auto& [key, value] : link.metadata.Entries())
    text += fmt::format(" {}: {}", key, DescribeValue(value));
  return text;
}

}  // namespace

std::string JavaFloat(float number) { return JavaNumber(number); }

std::string JavaDouble(double number) { return JavaNumber(number); }

std::string JavaDate(int64_t millis) { return FormatLocalTime(millis, "%a %b %d %H:%M:%S %Z %Y"); }

std::string DescribeValue(const Writable& value) { return std::visit(WritableDescriber{}, value); }

std::string Describe(const CrawlDatum& datum) {
  std::string text = fmt::format(
      "Version: {}\nStatus: {} ({})\nFetch time: {}\nModified time: {}\nRetries since fetch: {}\n"
      "Retry interval: {} seconds ({} days)\nScore: {}\nSignature: {}\nMetadata: \n ",
      CrawlDatum::kVersion, static_cast<int>(datum.status), StatusName(datum.status),
      JavaDate(datum.fetch_time), JavaDate(datum.modified_time), datum.retries, datum.fetch_interval,
      datum.fetch_interval / kSecondsPerDay, JavaFloat(datum.score),
      datum.signature.empty() ? "null" : ToHex(datum.signature));
  for (const auto& [key, value] : datum.metadata.Entries())
    text += fmt::format("\t{}={}\n", key, DescribeValue(value));
  return text;
}

std::string Describe(const Content& content) {
  return fmt::format("Version: -1\nurl: {}\nbase: {}\ncontentType: {}\nmetadata: {}\nContent:\n{}",
                     content.url, content.base, content.content_type,
                     DescribeMetadata(content.metadata, " ", "="), content.body);
}

std::string Describe(const ParseData& data) {
  constexpr std::array<std::string_view, 4> kMajorNames = {"notparsed", "success", "failed", "UNKNOWN!"};
  const auto major = static_cast<size_t>(data.status.major);
  std::string text = fmt::format("Version: 5\nStatus: {}({},{}){}\nTitle: {}\nOutlinks: {}\n",
                                 kMajorNames[std::min(major, kMajorNames.size() - 1)], major,
                                 static_cast<int>(data.status.minor), DescribeArgs(data.status.args),
                                 data.title, data.outlinks.size());
  for (const Link& link : data.outlinks) {
    text +=
        fmt::format("  outlink: toUrl: {} anchor: {}{}\n", link.url, link.anchor, DescribeLinkMetadata(link));
  }
  return text + fmt::format("Content Metadata:\n  {}\nParse Metadata:\n  {}\n",
                            DescribeMetadata(data.content_metadata, "\n  ", " = "),
                            DescribeMetadata(data.parse_metadata, "\n  ", " = "));
}

std::string Describe(const ParseText& text) { return text.text; }

std::string DescribeInlink(const Link& link) {
  return fmt::format("fromUrl: {} anchor: {} metadata: {}", link.url, link.anchor,
                     DescribeLinkMetadata(link));
}

std::string Describe(const Inlinks& inlinks) {
  std::string text = "Inlinks:\n";
  for (const Link& link : inlinks.links) text += fmt::format(" {}\n", DescribeInlink(link));
  return text;
}

}  // namespace nuthatch
