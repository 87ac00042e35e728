#include "archive/import/record_capture.h"

#include <fmt/core.h>

#include "archive/digest.h"
#include "archive/read/codings.h"
#include "archive/read/fields.h"
#include "base/iso_date.h"
#include "base/strings.h"

namespace nuthatch::archive {
namespace {

// Moves the status and the headers from `block` to `capture`.
void TakeHttpHead(std::string_view& block, Capture& capture) {
  block.remove_prefix(block.find_first_of("Hh"));
  const std::string_view line = block.substr(0, block.find('\n'));
  const std::vector<std::string_view> words = Split(line.substr(0, 100), ' ');
  const std::optional<int64_t> status = words.size() > 1 ? ParseInt(words[1].substr(0, 3)) : std::nullopt;
  if (!status) throw CaptureError("its HTTP status line is malformed");
  capture.status = static_cast<int>(*status);
  capture.headers = {};
  block.remove_prefix(std::min(block.size(), line.size() + 1));
  TakeFields(block, [&](std::string_view name, std::string_view value) { capture.AddHeader(name, value); });
}

bool StartsHttpResponse(std::string_view block) {
  return StartsWithIgnoreCase(Trim(block.substr(0, 20)), "HTTP/");
}

std::string CodingsOf(const Metadata& headers) {
  std::string codings;
  for (const std::string_view name : {"Content-Encoding", "Transfer-Encoding"}) {
    for (const std::string_view value : headers.GetAll(name)) codings.append(value).append(",");
  }
  return codings;
}

void SetBody(std::string_view payload, size_t max_body_bytes, Capture& capture) {
  DecodedBody body;
  try {
    body = DecodeBody(payload, CodingsOf(capture.headers), max_body_bytes);
  } catch (const DecodeError& error) {
    if (capture.status / 100 == 2) throw CaptureError(error.what());
    body.is_whole = false;  // That the page has moved or gone is news enough.
  }
  capture.body = std::move(body.bytes);
  capture.truncated |= !body.is_whole;
}

}  // namespace

std::string_view UriField(const Record& record, std::string_view name) {
  const std::string_view uri = record.fields.Get(name);
  return uri.starts_with('<') && uri.ends_with('>') ? uri.substr(1, uri.size() - 2) : uri;
}

std::optional<int64_t> ParseArchiveDate(std::string_view text) {
  if (const std::optional<int64_t> time = ParseIsoDate(text)) return time;
  std::string digits(text);
  std::erase(digits, '-');
  if (digits.size() < 4 || digits.size() > 17) return std::nullopt;
  digits += std::string_view("19700101000000000").substr(digits.size());
  return ParseIsoDate(fmt::format("{}-{}-{}T{}:{}:{}.{}", digits.substr(0, 4), digits.substr(4, 2),
                                  digits.substr(6, 2), digits.substr(8, 2), digits.substr(10, 2),
                                  digits.substr(12, 2), digits.substr(14)));
}

bool HasHttpHead(const Record& record) {
  return !EqualsIgnoreCase(record.fields.Get("WARC-Type"), "resource") && StartsHttpResponse(record.block);
}

Capture CaptureOfRecord(const Record& record, size_t max_body_bytes) {
  const Metadata& fields = record.fields;
  Capture capture{.url = std::string(UriField(record, "WARC-Target-URI")),
                  .time = ParseArchiveDate(fields.Get("WARC-Date"))};
  if (!capture.time)
    throw CaptureError(fmt::format("\"{}\" is not a date", fields.Get("WARC-Date").substr(0, 40)));
  const bool is_revisit = EqualsIgnoreCase(fields.Get("WARC-Type"), "revisit");

  std::string_view payload = record.block;
  if (HasHttpHead(record)) {
    do {
      TakeHttpHead(payload, capture);
    } while (capture.status / 100 == 1 && StartsHttpResponse(payload));
  } else if (!StartsWithIgnoreCase(fields.Get("Content-Type"), "application/http")) {
    if (fields.Get("Content-Type").contains('/')) {
      capture.AddHeader("Content-Type", fields.Get("Content-Type"));
    }
  } else if (!is_revisit) {
    throw CaptureError("it holds no HTTP response");
  }

  const std::string_view digest = fields.Get("WARC-Payload-Digest");
  if (!digest.empty() || !is_revisit) {
    capture.aliases.push_back(digest.empty() ? Sha1Label({payload}) : NormalDigest(digest));
  }
  if (const auto id = UriField(record, "WARC-Record-ID"); !id.empty()) capture.aliases.emplace_back(id);
  if (is_revisit) {
    if (fields.Get("WARC-Profile").contains("server-not-modified")) capture.status = 304;
    return capture;
  }
  capture.truncated =
      record.is_cut || !fields.Get("WARC-Truncated").empty() || !fields.Get("WARC-Segment-Number").empty();
  SetBody(payload, max_body_bytes, capture);
  return capture;
}

}  // namespace nuthatch::archive
