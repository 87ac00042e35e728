#include "archive/write/page_records.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.h"
#include "base/strings.h"
#include "crawler/parse/document_parser.h"
#include "crawler/url/characters.h"
#include "crawler/url/url.h"
#include "segment/http_status.h"
#include "segment/records/headers.h"

namespace nuthatch::archive {
namespace {

// Nutch's own keys may have spaces and letters that no URI has.
std::string TargetUri(std::string url) { return NormalizeUrl(url) ? url : Printable(url); }

bool IsHeaderName(std::string_view name) {
  constexpr ByteSet kTokenBytes = kLetterBytes.With("0123456789!#$%&'*+-.^_`|~");
  return !name.empty() && kTokenBytes.Span(name) == name.size();
}

std::string HttpHead(int status, const Content& content) {
  // A reason phrase may be empty, but some readers want one.
  constexpr std::string_view kPhrases[] = {"Informational", "OK", "Redirection", "Client Error",
                                           "Server Error"};
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", status, kPhrases[std::clamp(status / 100, 1, 5) - 1]);
  for (const auto& [name, value] : content.metadata.Entries()) {
    if (IsCrawlerNote(name) || !IsHeaderName(name) || EqualsIgnoreCase(name, "Content-Length")) continue;
    const bool is_coding =
        EqualsIgnoreCase(name, "Content-Encoding") || EqualsIgnoreCase(name, "Transfer-Encoding");
    head += FieldLine(is_coding ? "X-Crawler-" + name : name, value);
  }
  return head + FieldLine("Content-Length", std::to_string(content.body.size())) + "\r\n";
}

WarcRecord RecordAbout(std::string_view type, std::string_view content_type, const std::string& url,
                       int64_t time, const std::string& response_id, std::string payload) {
  WarcRecord record(type, time, content_type);
  record.AddField("WARC-Target-URI", TargetUri(url));
  record.AddField("WARC-Refers-To", response_id);
  record.payload = std::move(payload);
  return record;
}

std::string JsonPairs(const Metadata& metadata) {
  return JsonArray(metadata.Entries(), [](const Metadata::Entry& entry) {
    return fmt::format("[{},{}]", JsonString(entry.first), JsonString(entry.second));
  });
}

}  // namespace

WarcRecord ResponseRecord(const std::string& url, const CrawlDatum& fetch, Content content) {
  const bool is_http = HasHttpScheme(url);
  if (content.content_type.empty()) content.content_type = "application/octet-stream";
  WarcRecord record(is_http ? "response" : "resource", fetch.fetch_time,
                    is_http ? "application/http; msgtype=response" : std::string_view(content.content_type));
  record.AddField("WARC-Target-URI", TargetUri(url));
  if (const auto address = content.metadata.Get("_ip_"); !address.empty())
    record.AddField("WARC-IP-Address", address);
  if (content.metadata.Get(kTruncatedKey) == "true") {
    const std::string_view reason = content.metadata.Get(kTruncationReasonKey);
    record.AddField("WARC-Truncated", reason.empty() ? "unspecified" : reason);
  }
  if (is_http) record.http_head = HttpHead(HttpStatusOf(fetch), content);
  record.payload = std::move(content.body);
  return record;
}

WarcRecord ParseDataRecord(const std::string& url, int64_t time, const std::string& response_id,
                           const ParseData& data) {
  const std::string outlinks = JsonArray(data.outlinks, [](const Link& link) {
    return fmt::format(R"({{"url":{},"anchor":{}}})", JsonString(link.url), JsonString(link.anchor));
  });
  return RecordAbout("metadata", "application/json", url, time, response_id,
                     fmt::format(R"({{"title":{},"outlinks":{},"metadata":{}}})", JsonString(data.title),
                                 outlinks, JsonPairs(data.parse_metadata)));
}

WarcRecord ParseTextRecord(const std::string& url, int64_t time, const std::string& response_id,
                           ParseText text) {
  return RecordAbout("conversion", "text/plain; charset=utf-8", url, time, response_id, std::move(text.text));
}

}  // namespace nuthatch::archive
