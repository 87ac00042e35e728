#include "crawler/fetch/transfer.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr int64_t kLongestRetryAfterSeconds = kSecondsPerDay;
constexpr int64_t kLongestConnectMillis = 300'000;
constexpr std::string_view kSilentTooLong = "the server was silent for too long (http.timeout)";

std::string_view DescribeCurlFailure(CURLcode result) {
  switch (result) {
    case CURLE_OK:
      return {};
    case CURLE_COULDNT_CONNECT:
      return "could not connect";
    case CURLE_PEER_FAILED_VERIFICATION:
      return "the TLS certificate is not trusted (http.tls.ca.extra, http.tls.certificates.check)";
    case CURLE_SSL_CONNECT_ERROR:
      return "the TLS handshake failed";
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
      return kClosedEarly;
    case CURLE_OPERATION_TIMEDOUT:
      return kSilentTooLong;
    case CURLE_OUT_OF_MEMORY:  // What libcurl before 8.6 says of a line past CURL_MAX_HTTP_HEADER.
      return "a header line is over 100 KiB, or memory ran out";
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
      return "the reply is not HTTP";
    default:
      return curl_easy_strerror(result);
  }
}

}  // namespace

template <typename Value>
void Transfer::Set(CURLoption option, Value value) {
  if (const CURLcode result = curl_easy_setopt(Handle(), option, value); result != CURLE_OK) {
    throw Error(fmt::format("libcurl refuses its option {}: {}", curl_easy_option_by_id(option)->name,
                            curl_easy_strerror(result)));
  }
}

Transfer::Transfer(const HttpOptions& options, HttpRequest request, bool offers_http2, size_t& room)
    : options_(options),
      request_(std::move(request)),
      uses_proxy_(options.proxy.IsUsedFor(HostOf(request_.url))),
      reader_(request_, room),
      start_(SteadyMicros()),
      last_heard_(start_),
      handle_(curl_easy_init(), curl_easy_cleanup) {
  Set(CURLOPT_URL, request_.url.c_str());
  Set(CURLOPT_PATH_AS_IS, 1L);
  Set(CURLOPT_HTTP_VERSION, long{offers_http2 ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1});
  Set(CURLOPT_BUFFERSIZE, 64L << 10);
  Set(CURLOPT_NOSIGNAL, 1L);
  Set(CURLOPT_ERRORBUFFER, error_text_);
  Set(CURLOPT_SSL_VERIFYPEER, options.check_certificates ? 1L : 0L);
  Set(CURLOPT_SSL_VERIFYHOST, options.check_certificates ? 2L : 0L);
  // With a directory of certificates as well as a bundle, libcurl reads the bundle again for each connection.
  Set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  if (const std::string& file = options.certificates.Path(); !file.empty()) Set(CURLOPT_CAINFO, file.c_str());
  SetHeaders();
  SetRoute();
  SetCallbacks();
}

void Transfer::SetHeaders() {
  const auto add = [this](const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  };
  const HostSettings::Credentials* own = request_.credentials;
  for (const std::string& line : options_.headers) {
    const std::string_view name = std::string_view(line).substr(0, line.find(':') + 1);
    const auto replaces = [name](const std::string& other) { return StartsWithIgnoreCase(other, name); };
    if (own == nullptr || std::none_of(own->headers.begin(), own->headers.end(), replaces)) add(line);
  }
  std::for_each(request_.conditions.begin(), request_.conditions.end(), add);
  if (own != nullptr) {
    std::for_each(own->headers.begin(), own->headers.end(), add);
    if (!own->cookies.empty()) add("Cookie: " + own->cookies);
    if (!own->user.empty() || !own->password.empty()) {
      Set(CURLOPT_USERNAME, own->user.c_str());
      Set(CURLOPT_PASSWORD, own->password.c_str());
    }
  }
  Set(CURLOPT_HTTPHEADER, headers_.get());
}

void Transfer::SetRoute() {
  const ProxyOptions& proxy = options_.proxy;
  Set(CURLOPT_PROXY, uses_proxy_ ? proxy.url.c_str() : "");  // Both override the environment.
  Set(CURLOPT_NOPROXY, "");
  if (uses_proxy_ && !proxy.user.empty()) {
    Set(CURLOPT_PROXYUSERNAME, proxy.user.c_str());
    Set(CURLOPT_PROXYPASSWORD, proxy.password.c_str());
  }
  if (const std::string& file = options_.certificates.Path(); uses_proxy_ && !file.empty())
    Set(CURLOPT_PROXY_CAINFO, file.c_str());
  Set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  const std::string_view host = HostOf(request_.url);
  if (uses_proxy_ || IsAddressLiteral(host)) return;
  std::vector<std::string> addresses(request_.addresses.size());
  std::transform(request_.addresses.begin(), request_.addresses.end(), addresses.begin(),
                 std::mem_fn(&IpAddress::ToString));
  // A cache of its own: libcurl walks the whole of a shared one after each transfer.
  name_cache_.reset(curl_share_init());
  curl_share_setopt(name_cache_.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
  Set(CURLOPT_SHARE, name_cache_.get());
  const std::string entry = fmt::format("{}:{}:{}", host, PortOf(request_.url), Join(addresses, ","));
  addresses_.reset(curl_slist_append(nullptr, entry.c_str()));
  Set(CURLOPT_RESOLVE, addresses_.get());
  // libcurl leaves a silent address for the next one after half of this time.
  if (addresses.size() > 1)
    Set(CURLOPT_CONNECTTIMEOUT_MS, long{std::min(options_.longest_silence / 1000, kLongestConnectMillis)});
}

void Transfer::SetCallbacks() {
  Set(CURLOPT_HEADERFUNCTION, &Receive<&ResponseReader::AddHeaderLine>);
  Set(CURLOPT_WRITEFUNCTION, &Receive<&ResponseReader::AddBody>);
  Set(CURLOPT_OPENSOCKETFUNCTION, &OpenSocket);
  Set(CURLOPT_PREREQFUNCTION, &BeforeSending);
  for (const CURLoption data :
       {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_OPENSOCKETDATA, CURLOPT_PREREQDATA}) {
    Set(data, this);
  }
}

template <bool (ResponseReader::*kAdd)(std::string_view)>
size_t Transfer::Receive(char* bytes, size_t, size_t count, void* self) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  try {
    const bool go_on = (transfer.reader_.*kAdd)({bytes, count});
    transfer.last_heard_ = SteadyMicros();
    if (go_on) return count;
  } catch (...) {
    transfer.error_ = std::current_exception();
  }
  return CURL_WRITEFUNC_ERROR;
}

curl_socket_t Transfer::OpenSocket(void* self, curlsocktype, curl_sockaddr* target) {
  const Transfer& transfer = *static_cast<Transfer*>(self);
  const std::vector<IpAddress>& allowed = transfer.request_.addresses;
  if (!transfer.uses_proxy_ && !std::ranges::contains(allowed, IpAddress::Of(target->addr))) {
    return CURL_SOCKET_BAD;
  }
  return socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
}

// When a kept-alive connection closes without a reply, or HTTP/2 is refused, libcurl would ask again at once,
// with no rest.
int Transfer::BeforeSending(void* self, char*, char*, int, int) {
  Transfer& transfer = *static_cast<Transfer*>(self);
  transfer.last_heard_ = SteadyMicros();
  return ++transfer.sends_ > 1 ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

void Transfer::KeepConnecting() {
  static const bool forgets = curl_version_info(CURLVERSION_NOW)->version_num < CURL_VERSION_BITS(8, 4, 0);
  if (!forgets || sends_ > 0 || request_.addresses.size() < 2) return;
  curl_off_t connected_after = 0;
  curl_easy_getinfo(Handle(), CURLINFO_CONNECT_TIME_T, &connected_after);
  if (connected_after > 0) return;
  // The end of a pause makes a handle due at once.
  for (const int state : {CURLPAUSE_RECV, CURLPAUSE_CONT}) curl_easy_pause(Handle(), state);
}

std::string_view Transfer::Overdue(int64_t now) const {
  if (now - last_heard_ > options_.longest_silence) return kSilentTooLong;
  if (now - start_ > options_.deadline) return "the download took too long (http.time.limit)";
  return {};
}

HttpResponse Transfer::Finish(CURLcode result) {
  long proxy_status = 0;
  curl_easy_getinfo(Handle(), CURLINFO_HTTP_CONNECTCODE, &proxy_status);
  if (proxy_status >= 300) return Abandon(fmt::format("the proxy answered HTTP {}", proxy_status));
  HttpResponse response =
      sends_ > 1 ? Abandon(kClosedEarly) : Abandon(DescribeCurlFailure(result), error_text_);
  if (!response.HasReply() && (sends_ > 1 || result == CURLE_HTTP2 || result == CURLE_HTTP2_STREAM))
    response.ending = HttpResponse::Ending::kStale;
  return response;
}

HttpResponse Transfer::Abandon(std::string_view failure, std::string_view detail) {
  if (error_) std::rethrow_exception(error_);
  HttpResponse response = reader_.Finish(failure, detail);
  response.duration = SteadyMicros() - start_;
  response.is_unchanged = response.HasReply() && response.status == 304 && !request_.conditions.empty();
  if (request_.credentials != nullptr) response.headers.Erase("Set-Cookie");  // It would be a session's key.
  curl_off_t seconds = 0;
  if (response.status >= 400) curl_easy_getinfo(Handle(), CURLINFO_RETRY_AFTER, &seconds);
  response.retry_after = std::clamp<int64_t>(seconds, 0, kLongestRetryAfterSeconds) * kMicrosPerSecond;
  return response;
}

}  // namespace nuthatch
