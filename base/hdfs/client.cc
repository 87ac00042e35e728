#include "base/hdfs/client.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <cstdlib>
#include <set>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/hdfs/endpoint.h"
#include "base/hdfs/http.h"
#include "base/strings.h"

namespace nuthatch::hdfs {
namespace {

// Long enough for a failover or a restart. A NameNode that has never answered is more likely misnamed.
constexpr double kPatientSeconds = 90;
constexpr double kFirstContactSeconds = 2;
constexpr int64_t kFirstPauseMillis = 20;
constexpr int64_t kLongestPauseMillis = 3000;

const char* Token() {
  const char* token = std::getenv(kTokenVariable);
  return token != nullptr && *token != '\0' ? token : nullptr;
}

// With Kerberos the NameNode ignores a user's name, and sends a challenge.
const std::string& Identity() {
  static const std::string identity = [] {
    if (Token() != nullptr) return "&delegation=" + PercentEncoded(Token());
    const char* name = std::getenv("HADOOP_USER_NAME");
    const passwd* account = name == nullptr || *name == '\0' ? getpwuid(geteuid()) : nullptr;
    if (account != nullptr) name = account->pw_name;
    return name != nullptr ? "&user.name=" + PercentEncoded(name) : std::string();
  }();
  return identity;
}

std::string EncodedPath(const std::string& path) {
  std::string encoded;
  for (size_t start = 1; start <= path.size();) {
    const size_t end = std::min(path.find('/', start), path.size());
    encoded += '/' + PercentEncoded(path.substr(start, end - start));
    start = end + 1;
  }
  return encoded;
}

Answer FailureOf(const WebReply& reply, std::string_view server) {
  if (reply.status == 0) {
    const bool is_untrusted = reply.is_hopeless && reply.failure.contains("certificate");
    return {
        .exception = "NoReply",
        .message = fmt::format("{}: {}{}", server, reply.failure,
                               is_untrusted ? "; CURL_CA_BUNDLE names a PEM file of those to trust" : "")};
  }
  boost::system::error_code error;
  const boost::json::value json = boost::json::parse(reply.body, error);
  const auto field = [&](const char* pointer) {
    const boost::json::value* found = json.find_pointer(pointer, error);
    return found != nullptr && found->is_string() ? std::string(found->get_string()) : std::string();
  };
  Answer answer{.exception = field("/RemoteException/exception"),
                .message = field("/RemoteException/message")};
  answer.message.resize(std::min(answer.message.find("\n\tat "), answer.message.size()));
  if (answer.message.empty()) answer.message = answer.exception;
  if (!answer.exception.empty()) return answer;
  const std::string_view hint = reply.status == 401  ? "; it wants a Kerberos ticket, which kinit gets"
                                : reply.status < 500 ? "; is WebHDFS there?"
                                                     : "";
  return {.exception = "NotWebHdfs",
          .message = fmt::format("{} answered with HTTP {}{}", server, reply.status, hint)};
}

// A standby says so in the message when it is asked to check a token, or when a DataNode passes its word on.
bool IsStandby(const Answer& answer) {
  return answer.exception == "StandbyException" || answer.message.contains("StandbyException");
}

bool MayPass(const WebReply& reply, const Answer& answer, bool is_from_data_node) {
  if (reply.status == 0) return !reply.is_hopeless;
  static const std::set<std::string_view> passing = {"RetriableException", "SafeModeException",
                                                     "AlreadyBeingCreatedException",
                                                     "RecoveryInProgressException"};
  return IsStandby(answer) || passing.contains(answer.exception) || reply.status >= 502 ||
         (is_from_data_node && (answer.exception == "IOException" || answer.exception == "EOFException"));
}

// Null if the URL has none.
std::shared_ptr<std::string> TokenIn(std::string_view url) {
  constexpr std::string_view kName = "&delegation=";
  const size_t name = url.find(kName);
  if (name == std::string_view::npos) return nullptr;
  url.remove_prefix(name + kName.size());
  return std::make_shared<std::string>(url.substr(0, url.find('&')));
}

struct Attempt {
  WebReply reply;
  std::string server;  // Whose reply it is.
  bool is_redirected = false;
  bool used_lent_token = false;
};

Attempt Try(const Call& call, Endpoint& endpoint, size_t node, const std::string& target, bool may_borrow) {
  const bool is_transfer = call.query.starts_with("op=OPEN") || call.query.starts_with("op=CREATE");
  const std::shared_ptr<const std::string> lent =
      is_transfer && may_borrow ? endpoint.lent_token.Get() : nullptr;
  Attempt attempt{.server = endpoint.urls[node], .used_lent_token = lent != nullptr};
  WebReply& reply = attempt.reply;
  reply = Send({call.method, attempt.server + target + (lent ? "&delegation=" + *lent : Identity()),
                !lent && Token() == nullptr});
  if (reply.status != 0) endpoint.has_answered = true;
  attempt.is_redirected = reply.status == 307 && !reply.location.empty();
  if (!attempt.is_redirected) return attempt;

  if (!lent && Token() == nullptr) endpoint.lent_token.Set(TokenIn(reply.location));
  attempt.server = reply.location.substr(0, reply.location.find('/', sizeof "https:/"));
  reply = Send({call.method, reply.location, false, call.upload, call.upload_bytes});
  if (reply.status == 200 && call.reply_bytes && reply.body.size() != *call.reply_bytes)
    reply = {.failure = "the reply was cut short"};
  return attempt;
}

}  // namespace

const Answer& Answer::Require(std::string_view action, std::string_view path) const {
  if (exception.empty()) return *this;
  throw Error(
      fmt::format("cannot {} {}: {}", action, path, IsMissing() ? "No such file or directory" : message));
}

Answer Ask(const Call& call) {
  const Location location = Location::Of(call.path);
  Endpoint& endpoint = location.endpoint;
  const std::string target = fmt::format(
      "/webhdfs/v1{}?{}",
      call.id != 0 ? fmt::format("/.reserved/.inodes/{}", call.id) : EncodedPath(location.path), call.query);
  std::vector<std::string> shunned;  // DataNodes' addresses.
  const Stopwatch waited;
  bool may_borrow = true;
  size_t tries = 0;
  for (int64_t pause = kFirstPauseMillis;; pause = std::min(2 * pause, kLongestPauseMillis)) {
    size_t node = endpoint.active;
    const std::string exclusion = shunned.empty() ? "" : "&excludedatanodes=" + Join(shunned, ",");
    auto [reply, server, is_redirected, used_lent_token] =
        Try(call, endpoint, node, target + exclusion, may_borrow);
    const bool was_repeated = ++tries > 1 || reply.was_resent;
    if (reply.status / 100 == 2) return {.body = std::move(reply.body), .was_repeated = was_repeated};

    Answer answer = FailureOf(reply, server);
    answer.was_repeated = was_repeated;
    if (used_lent_token && (reply.status == 401 || reply.status == 403) && !IsStandby(answer)) {
      may_borrow = false;
      continue;
    }
    const bool shunned_too_many = !is_redirected && !shunned.empty() && answer.exception == "IOException";
    // A silent NameNode uses up all the time, so each has its turn first, and the first a second one.
    const bool is_out_of_time =
        tries > endpoint.urls.size() &&
        waited.Seconds() > (endpoint.has_answered ? kPatientSeconds : kFirstContactSeconds);
    if (is_out_of_time || !(shunned_too_many || MayPass(reply, answer, is_redirected))) return answer;
    if (shunned_too_many) {
      shunned.clear();
    } else if (is_redirected) {
      shunned.push_back(AddressOfHost(server));
    } else if (reply.status == 0 || IsStandby(answer)) {
      endpoint.active.compare_exchange_strong(node, (node + 1) % endpoint.urls.size());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
  }
}

}  // namespace nuthatch::hdfs
