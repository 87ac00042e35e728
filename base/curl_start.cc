#include "base/curl_start.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include "base/error.h"

namespace nuthatch {

void StartCurl() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw Error(fmt::format("cannot start libcurl: {}", curl_easy_strerror(started)));
}

}  // namespace nuthatch
