#include "base/hdfs/http.h"

#include <curl/curl.h>
#include <netdb.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/curl_start.h"
#include "base/error.h"

namespace nuthatch::hdfs {
namespace {

constexpr long kConnectSeconds = 20;
constexpr long kSilentSeconds = 120;
constexpr long kTransferBufferBytes = 512 << 10;

struct Body {
  int file;
  uint64_t size;
  uint64_t offset = 0;
};

size_t GiveBody(char* into, size_t /*one*/, size_t count, void* from) {
  Body& body = *static_cast<Body*>(from);
  const ssize_t got = pread(body.file, into, std::min<uint64_t>(count, body.size - body.offset),
                            static_cast<off_t>(body.offset));
  if (got < 0) return CURL_READFUNC_ABORT;
  body.offset += static_cast<uint64_t>(got);
  return static_cast<size_t>(got);
}

int SeekBody(void* from, curl_off_t offset, int /*origin*/) {
  static_cast<Body*>(from)->offset = static_cast<uint64_t>(offset);
  return CURL_SEEKFUNC_OK;
}

size_t TakeBody(char* bytes, size_t /*one*/, size_t count, void* into) {
  static_cast<std::string*>(into)->append(bytes, count);
  return count;
}

// A request also goes out again to answer a challenge, but that follows a reply.
struct Sends {
  bool awaits_reply = false;
  bool has_lost_one = false;
};

int NoteSend(void* noted, char*, char*, int, int) {
  Sends& sends = *static_cast<Sends*>(noted);
  sends.has_lost_one |= std::exchange(sends.awaits_reply, true);
  return CURL_PREREQFUNC_OK;
}

size_t NoteReply(char*, size_t /*one*/, size_t count, void* noted) {
  static_cast<Sends*>(noted)->awaits_reply = false;
  return count;
}

// An expired cookie turns cookies on for good. With CURLOPT_COOKIEFILE, libcurl 7.88 leaks at each reset.
CURL* NewHandleWithCookies() {
  StartCurl();
  CURL* handle = curl_easy_init();
  if (handle == nullptr) throw Error("cannot start libcurl");
  curl_easy_setopt(handle, CURLOPT_COOKIELIST, "Set-Cookie: none=; domain=none.invalid; max-age=0");
  return handle;
}

// Resetting it keeps its connections and cookies, which spare a Kerberos exchange for each request.
CURL* ThreadsHandle() {
  thread_local const std::unique_ptr<CURL, void (*)(CURL*)> handle(NewHandleWithCookies(), curl_easy_cleanup);
  curl_easy_reset(handle.get());
  return handle.get();
}

}  // namespace

WebReply Send(const WebRequest& request) {
  CURL* curl = ThreadsHandle();
  WebReply reply;
  std::array<char, CURL_ERROR_SIZE> failure{};
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PROXY, "");  // The environment's is for crawling.
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, kTransferBufferBytes);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, failure.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, TakeBody);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  Sends sends;
  curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, NoteSend);
  curl_easy_setopt(curl, CURLOPT_PREREQDATA, &sends);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, NoteReply);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &sends);
  if (const char* authorities = std::getenv("CURL_CA_BUNDLE"))
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  if (request.negotiates) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE | CURLAUTH_ONLY);
    curl_easy_setopt(curl, CURLOPT_USERPWD, ":");
  }

  // The first is for a NameNode that guards against cross-site requests.
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, "X-XSRF-HEADER: nuthatch"), curl_slist_free_all);
  Body body{request.body_file, request.body_bytes};
  if (request.body_file >= 0) {
    curl_slist_append(headers.get(), "Content-Type: application/octet-stream");
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, kTransferBufferBytes);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(body.size));
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, GiveBody);
    curl_easy_setopt(curl, CURLOPT_READDATA, &body);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, SeekBody);
    curl_easy_setopt(curl, CURLOPT_SEEKDATA, &body);
  } else if (request.method != std::string_view("GET")) {
    curl_slist_append(headers.get(), "Content-Length: 0");
  }
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());

  if (const CURLcode code = curl_easy_perform(curl); code == CURLE_OK) {
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    const char* location = nullptr;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    if (location != nullptr) reply.location = location;
  } else {
    reply.failure = failure[0] != '\0' ? failure.data() : curl_easy_strerror(code);
    reply.is_hopeless = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
                        code == CURLE_URL_MALFORMAT || code == CURLE_ABORTED_BY_CALLBACK;
  }
  reply.was_resent = sends.has_lost_one;
  curl_easy_reset(curl);  // It must not keep pointers into this call.
  return reply;
}

std::string SystemAuthorities() {
  const char* path = nullptr;
  curl_easy_getinfo(ThreadsHandle(), CURLINFO_CAINFO, &path);
  return path != nullptr ? path : "";
}

std::string PercentEncoded(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> encoded(
      curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free);
  return encoded.get();
}

std::string AddressOfHost(const std::string& url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
  char* found = nullptr;
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parts.get(), CURLUPART_HOST, &found, 0) != CURLUE_OK) {
    return {};
  }
  const std::unique_ptr<char, void (*)(void*)> host(found, curl_free);
  const addrinfo wanted{.ai_family = AF_INET};
  addrinfo* addresses = nullptr;
  if (getaddrinfo(host.get(), nullptr, &wanted, &addresses) != 0) return host.get();
  std::array<char, NI_MAXHOST> address{};
  getnameinfo(addresses->ai_addr, addresses->ai_addrlen, address.data(), address.size(), nullptr, 0,
              NI_NUMERICHOST);
  freeaddrinfo(addresses);
  return address.data();
}

}  // namespace nuthatch::hdfs
