#include "indexer/writers/engine_link.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/curl_start.h"
#include "base/error.h"
#include "base/strings.h"
#include "base/version.h"

namespace nuthatch::indexer {
namespace {

constexpr size_t kMostReplyBytes = 256 << 20;
constexpr int64_t kLongestPauseMillis = 30'000;

size_t CollectReply(const char* bytes, size_t, size_t count, void* reply) {
  auto& body = *static_cast<std::string*>(reply);
  return body.append(bytes, count).size() > kMostReplyBytes ? 0 : count;
}

CURL* NewHandle() {
  StartCurl();
  CURL* handle = curl_easy_init();
  if (handle == nullptr) throw Error("cannot start libcurl");
  return handle;
}

}  // namespace

EngineLink::EngineLink(const Writer& writer) : writer_(writer), curl_(NewHandle(), curl_easy_cleanup) {
  CURL* curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, fmt::format("Nuthatch/{}", Version()).c_str());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, writer.timeout_millis);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 10L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, CollectReply);
  if (!writer.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, writer.ca_file.c_str());
  if (writer.username.empty() || !writer.authorization.empty()) return;
  curl_easy_setopt(curl, CURLOPT_USERNAME, writer.username.c_str());
  curl_easy_setopt(curl, CURLOPT_PASSWORD, writer.password.c_str());
}

EngineLink::Reply EngineLink::Ask(const char* method, std::string_view path, std::string_view content_type,
                                  std::string_view body) {
  CURL* curl = curl_.get();
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  curl_slist_append(headers.get(), fmt::format("Content-Type: {}", content_type).c_str());
  if (!writer_.authorization.empty())
    curl_slist_append(headers.get(), ("Authorization: " + writer_.authorization).c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
  for (int64_t retry = 1;; ++retry, url_ = (url_ + 1) % writer_.urls.size()) {
    Reply reply;
    curl_easy_setopt(curl, CURLOPT_URL, (writer_.urls[url_] + std::string(path)).c_str());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
    const CURLcode result = curl_easy_perform(curl);
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) {
      throw Error(
          "its certificate cannot be verified; name a PEM file that vouches for it in index.writers.ca.file");
    }
    int64_t status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    if (result == CURLE_OK && !MeansBusy(status)) return reply;
    if (PauseBefore(retry)) continue;
    const std::string cause =
        result == CURLE_OK ? fmt::format("HTTP {}", status) : curl_easy_strerror(result);
    throw Error(retry == 1 ? cause : fmt::format("{}, at each of {} tries", cause, retry));
  }
}

bool EngineLink::PauseBefore(int64_t retry) const {
  if (retry > writer_.retries) return false;
  const int64_t first = std::min(writer_.first_pause_millis, kLongestPauseMillis);
  const int64_t millis = std::min(first << std::min<int64_t>(retry - 1, 20), kLongestPauseMillis);
  std::this_thread::sleep_for(std::chrono::milliseconds(millis));
  return true;
}

std::string EngineLink::Quote(std::string text) const {
  const std::string token = writer_.authorization.substr(writer_.authorization.rfind(' ') + 1);
  for (const std::string& secret : {writer_.password, token}) {
    if (secret.empty()) continue;
    for (size_t at = text.find(secret); at != std::string::npos; at = text.find(secret, at + 3)) {
      text.replace(at, secret.size(), "***");
    }
  }
  std::replace_if(text.begin(), text.end(), IsAsciiSpace, ' ');
  return Printable(fmt::format("{:.300}", text));
}

}  // namespace nuthatch::indexer
