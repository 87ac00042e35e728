#include "archive/import/json_capture.h"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "archive/import/record_capture.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "crawler/parse/media_type.h"

namespace nuthatch::archive {
namespace {

namespace json = boost::json;

constexpr size_t kMaxCaptureJsonDepth = 200;
constexpr size_t kMaxCaptureJsonValues = 1'000'000;

// Counted before parsing, as a value of two bytes takes dozens in the tree.
bool HasTooManyValues(std::string_view line) {
  if (line.size() <= kMaxCaptureJsonValues) return false;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < line.size() && values <= kMaxCaptureJsonValues; ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (line[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && (line[i] == ',' || line[i] == '[' || line[i] == '{')) {
      ++values;
    }
  }
  return values > kMaxCaptureJsonValues;
}

// A key that is null counts as missing.
const json::value* JsonMember(const json::object& object, std::string_view name) {
  for (const auto& member : object) {
    if (EqualsIgnoreCase(member.key(), name) && !member.value().is_null()) return &member.value();
  }
  return nullptr;
}

std::optional<std::string_view> JsonText(const json::object& object, std::string_view name) {
  const json::value* value = JsonMember(object, name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) throw CaptureError(fmt::format("\"{}\" is not a string", name));
  return value->get_string();
}

std::string JsonScalar(const json::value& value) {
  return value.is_string() ? std::string(value.get_string()) : json::serialize(value);
}

// Databases and spreadsheets write truth as a number or a word.
bool JsonFlag(const json::object& object, std::string_view name) {
  const json::value* value = JsonMember(object, name);
  const std::string text = value == nullptr ? "" : ToLowerAscii(JsonScalar(*value));
  if (text == "true" || ParseDouble(text) == 1) return true;
  if (text.empty() || text == "false" || ParseDouble(text) == 0) return false;
  throw CaptureError(fmt::format("\"{}\" is neither true nor false", name));
}

int64_t TimeOfJson(const json::value& value) {
  constexpr double kMostSeconds = 1e11;  // As milliseconds, 1973.
  const std::string text = JsonScalar(value);
  const std::optional<double> number = ParseDouble(text);
  if (number && *number >= 0 && *number < 1e13 && (!value.is_string() || text.size() > 8)) {
    return std::llround(*number < kMostSeconds ? *number * 1000 : *number);
  }
  if (const std::optional<int64_t> time = ParseArchiveDate(text)) return *time;
  throw CaptureError(fmt::format("\"{}\" is not a time such as 2024-03-01T10:30:00Z", text.substr(0, 40)));
}

void AddJsonHeaders(const json::value& headers, Capture& capture) {
  if (const json::object* object = headers.if_object()) {
    for (const auto& [name, values] : *object) {
      if (const json::array* list = values.if_array()) {
        for (const json::value& value : *list) capture.AddHeader(name, JsonScalar(value));
      } else if (!values.is_null()) {
        capture.AddHeader(name, JsonScalar(values));
      }
    }
    return;
  }
  constexpr const char* kFault = "\"headers\" is neither an object nor a list of [name, value] pairs";
  if (!headers.is_array()) throw CaptureError(kFault);
  for (const json::value& pair : headers.get_array()) {
    if (!pair.is_array() || pair.get_array().size() != 2) throw CaptureError(kFault);
    capture.AddHeader(JsonScalar(pair.at(0)), JsonScalar(pair.at(1)));
  }
}

std::string FromBase64(std::string_view encoded) {
  std::string text(encoded);
  std::erase_if(text, IsAsciiSpace);
  const size_t size = (text.find_last_not_of('=') + 1) * 3 / 4;
  text.append(-text.size() % 4, '=');
  std::string bytes(text.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()),
                      static_cast<int>(text.size())) < 0) {
    throw CaptureError("\"body_base64\" is not base 64");
  }
  bytes.resize(size);
  return bytes;
}

// JSON's strings are UTF-8, whatever the page was in and still says.
void SetTextBody(std::string body, std::string_view type, Capture& capture) {
  capture.headers.Set("Content-Type", MediaTypeOf(type, body) + "; charset=utf-8");
  capture.body = std::move(body);
}

void SetExtractedText(std::string_view title, std::string_view text, Capture& capture) {
  if (title.empty()) return SetTextBody(std::string(text), "text/plain", capture);
  std::string page = fmt::format("<!doctype html>\n<title>{}</title>\n", MarkupText(title));
  for (const std::string_view line : Split(text, '\n')) page += fmt::format("<p>{}</p>\n", MarkupText(line));
  SetTextBody(std::move(page), "text/html", capture);
}

void SetJsonBody(const json::object& object, Capture& capture) {
  const std::string type(capture.headers.Get("Content-Type"));
  bool has_empty_body = false;
  const auto filled = [&](std::string_view name) {
    const std::optional<std::string_view> text = JsonText(object, name);
    has_empty_body |= text && text->empty();
    return text && !text->empty() ? text : std::nullopt;
  };
  const auto content = filled("content");
  if (const auto encoded = filled("body_base64")) {
    capture.body = FromBase64(*encoded);
  } else if (const auto body = filled("body")) {
    SetTextBody(std::string(*body), type, capture);
  } else if (const auto html = filled("html")) {
    SetTextBody(std::string(*html), "text/html", capture);
  } else if (content && MediaTypeOf(type, *content) == "text/html") {
    SetTextBody(std::string(*content), "text/html", capture);
  } else if (const auto text = content ? content : filled("text"); text || has_empty_body) {
    SetExtractedText(JsonText(object, "title").value_or(""), text.value_or(""), capture);
  } else if (capture.status == 200) {
    throw CaptureError(R"(it has no "body", "body_base64", "html", "content" or "text")");
  }
}

}  // namespace

Capture CaptureOfJson(std::string_view line) {
  if (HasTooManyValues(line))
    throw CaptureError(fmt::format("it has over {} values", WithCommas(kMaxCaptureJsonValues)));
  boost::system::error_code error;
  json::parse_options options;
  options.max_depth = kMaxCaptureJsonDepth;
  const json::value value = json::parse(line, error, {}, options);
  if (error == json::error::too_deep)
    throw CaptureError(fmt::format("its JSON is over {} levels deep", kMaxCaptureJsonDepth));
  if (error) throw CaptureError(fmt::format("it is not JSON in UTF-8 ({})", error.message()));
  if (!value.is_object()) throw CaptureError("it is not a JSON object");
  const json::object& object = value.get_object();

  Capture capture{.url = std::string(JsonText(object, "url").value_or(""))};
  if (capture.url.empty()) throw CaptureError("it has no \"url\"");
  for (const std::string_view name : {"fetch_time", "time"}) {
    if (const json::value* time = JsonMember(object, name)) capture.time = TimeOfJson(*time);
  }
  if (const json::value* status = JsonMember(object, "status")) {
    const double number = ParseDouble(JsonScalar(*status)).value_or(0);
    if (number < 100 || number > 999) throw CaptureError("\"status\" is not an HTTP status");
    capture.status = static_cast<int>(number);
  }
  if (JsonFlag(object, "deleted")) capture.status = 410;
  if (const json::value* headers = JsonMember(object, "headers")) AddJsonHeaders(*headers, capture);
  if (const auto type = JsonText(object, "content_type");
      type && capture.headers.Get("Content-Type").empty()) {
    capture.AddHeader("Content-Type", *type);
  }
  SetJsonBody(object, capture);
  return capture;
}

}  // namespace nuthatch::archive
