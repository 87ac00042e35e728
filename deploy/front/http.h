#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace nuthatch::deploy {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// Ends a request with that status and message.
class HttpError : public Error {
 public:
  HttpError(int status, const std::string& message) : Error(message), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

// A request's parameters, which are taken one by one. Each mistake throws an HttpError.
class Parameters {
 public:
  // Adds those of a query string or a form.
  void Parse(std::string_view encoded);

  std::vector<std::string> All(std::string_view name);
  // An empty value counts as none. One name may not have two different values.
  std::optional<std::string> Text(std::string_view name);
  int32_t Int(std::string_view name, int32_t usual, int32_t min, int32_t max);
  bool Bool(std::string_view name, bool usual);

  // Refuses any that have not been taken.
  void RequireNoMore() const;

 private:
  NamedValues values_;
};

struct HttpRequest {
  bool is_post = false;
  bool is_preflight = false;
  std::string path;
  Parameters parameters;
  std::string host;
  std::string origin;
  std::string authorization;
};

inline constexpr std::string_view kJsonType = "application/json; charset=utf-8";
inline constexpr std::string_view kHtmlType = "text/html; charset=utf-8";
inline constexpr std::string_view kTextType = "text/plain; charset=utf-8";

struct HttpResponse {
  HttpResponse(std::string_view content_type, std::string content, int code = 200)
      : type(content_type), body(std::move(content)), status(code) {}

  std::string type;
  std::string body;
  int status;
  // Unless a page needs more, nothing in a response may load or run.
  std::string security_policy = "default-src 'none'; sandbox";
  NamedValues headers;
};

// "a=1&b=x+y", less the empty values.
std::string QueryString(const NamedValues& values);

// The status for the exception being handled, and a message that anyone may see.
HttpError CaughtHttpError();

}  // namespace nuthatch::deploy
