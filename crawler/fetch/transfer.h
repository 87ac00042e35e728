#pragma once

#include <curl/curl.h>

#include <exception>
#include <memory>

#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/response_reader.h"

namespace nuthatch {

// One request as a libcurl easy handle. It never follows a redirect, looks up a name or asks twice.
class Transfer {
 public:
  // `options` and `room` (see ResponseReader) must outlive it.
  Transfer(const HttpOptions& options, HttpRequest request, bool offers_http2, size_t& room);

  CURL* Handle() const { return handle_.get(); }
  const std::string& Url() const { return request_.url; }

  // Before 8.4, libcurl turns to a host's next address and then forgets to wake itself, so call this now and
  // then.
  void KeepConnecting();

  // Why the transfer has had too long, or empty if it has not.
  std::string_view Overdue(int64_t now) const;

  // Each throws if the body could not be written to disk.
  HttpResponse Finish(CURLcode result);
  HttpResponse Abandon(std::string_view failure, std::string_view detail = {});

 private:
  using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  template <typename Value>
  void Set(CURLoption option, Value value);
  void SetHeaders();
  void SetRoute();
  void SetCallbacks();

  template <bool (ResponseReader::*kAdd)(std::string_view)>
  static size_t Receive(char* bytes, size_t, size_t count, void* self);
  static curl_socket_t OpenSocket(void* self, curlsocktype, curl_sockaddr* target);
  static int BeforeSending(void* self, char*, char*, int, int);

  const HttpOptions& options_;
  HttpRequest request_;
  bool uses_proxy_;
  ResponseReader reader_;
  int64_t start_;
  int64_t last_heard_;
  int sends_ = 0;
  std::exception_ptr error_;
  char error_text_[CURL_ERROR_SIZE] = {};
  List headers_{nullptr, curl_slist_free_all};
  List addresses_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURLSH, decltype(&curl_share_cleanup)> name_cache_{nullptr, curl_share_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;
};

}  // namespace nuthatch
