#include "indexer/writers/engine_client.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <boost/json/parse.hpp>

#include "base/error.h"
#include "base/quoting.h"
#include "base/strings.h"

namespace nuthatch::indexer {
namespace {

using Json = boost::json::value;

constexpr std::string_view kJsonMediaType = "application/json";

// Null if it is not JSON.
Json BodyOf(const EngineLink::Reply& reply) {
  boost::json::error_code error;
  return boost::json::parse(reply.body, error);
}

// Null if there is none.
const Json& ValueAt(const Json& root, std::string_view pointer) {
  static const Json none;
  boost::json::error_code error;
  const Json* found = root.find_pointer(pointer, error);
  return found == nullptr ? none : *found;
}

// Solr's words, or the others'.
std::string ErrorIn(const Json& object) {
  std::vector<std::string> parts;
  for (const char* pointer : {"/error", "/error/msg", "/error/reason", "/error/caused_by/reason"}) {
    if (const auto* text = ValueAt(object, pointer).if_string()) parts.emplace_back(*text);
  }
  return Join(parts, ": ");
}

// A bulk request is refused if an id is over 512 bytes. The start keeps one site's ids apart from another's.
std::string BulkId(const std::string& url) {
  constexpr size_t kMostBytes = 512;
  constexpr size_t kKeptBytes = 470;
  if (url.size() <= kMostBytes) return url;
  const XXH128_hash_t hash = XXH3_128bits(url.data(), url.size());
  return fmt::format("{}#{:016x}{:016x}", url.substr(0, kKeptBytes), hash.high64, hash.low64);
}

// One bad or large document spoils a whole request.
bool BlamesDocuments(const EngineLink::Reply& reply) {
  return reply.status == 413 || (reply.status == 400 && !ErrorIn(BodyOf(reply)).empty());
}

}  // namespace

EngineClient::EngineClient(const Writer& writer, std::string_view parameters)
    : is_solr_(writer.engine == Writer::Engine::kSolr), link_(writer) {
  for (const std::string_view pair : Split(parameters, '&')) {
    solr_path_ += '&';
    for (const char& c : pair) {
      const bool is_plain =
          IsAsciiAlpha(c) || IsAsciiDigit(c) || c == '.' || &c == pair.data() + pair.find('=');
      solr_path_ += is_plain ? std::string(1, c) : '%' + ToHex({&c, 1});
    }
  }
}

void EngineClient::CreateIndex(const shard::Schema& schema) {
  if (is_solr_) return;
  std::vector<std::string> rules;
  const auto add_rule = [&rules](std::string_view field, std::string_view guess, std::string_view mapping) {
    rules.push_back(fmt::format(R"({{"nuthatch_{}":{{"match":{},"match_mapping_type":"{}","mapping":{}}}}})",
                                rules.size(), JsonString(field), guess, mapping));
  };
  for (const std::string_view guess : {"long", "double"}) add_rule("*", guess, R"({"type":"double"})");
  for (const auto& [name, kind] : schema) {
    // What any other string gets.
    constexpr std::string_view kText =
        R"({"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}})";
    if (kind == shard::FieldKind::kText) add_rule(name, "date", kText);
  }
  link_.Ask("PUT", "", kJsonMediaType,
            fmt::format(R"({{"mappings":{{"dynamic_templates":[{}]}}}})", Join(rules, ",")));
}

void EngineClient::Send(std::span<EngineChange* const> changes) {
  if (is_solr_) return SendToSolr(changes);
  std::vector<EngineChange*> put_off = SendInBulk(changes);
  for (int64_t retry = 1; !put_off.empty(); ++retry) {
    if (!link_.PauseBefore(retry)) throw Error("it stays too busy: " + put_off[0]->fault);
    put_off = SendInBulk(put_off);
  }
}

void EngineClient::Commit() {
  if (is_solr_) RequireSolrSuccess(link_.Ask("POST", solr_path_, kJsonMediaType, R"({"commit":{}})"));
}

void EngineClient::SendToSolr(std::span<EngineChange* const> changes) {
  std::string body = "{";
  for (const EngineChange* change : changes) {
    if (body.size() > 1) body += ',';
    if (change->document.empty()) {
      body.append(R"("delete":{"id":)").append(JsonString(change->id)) += '}';
    } else {
      body.append(R"("add":{"doc":)").append(change->document) += '}';
    }
  }
  const EngineLink::Reply reply = link_.Ask("POST", solr_path_, kJsonMediaType, body += '}');
  if (!changes.empty() && BlamesDocuments(reply)) return FindRefused(changes, reply);
  RequireSolrSuccess(reply);
  // With TolerantUpdateProcessor in its chain, Solr lists what it passed over.
  const Json answer = BodyOf(reply);
  const boost::json::array* errors = ValueAt(answer, "/responseHeader/errors").if_array();
  for (const Json& error : errors == nullptr ? boost::json::array() : *errors) {
    const auto* message = ValueAt(error, "/message").if_string();
    for (EngineChange* change : changes) {
      if (ValueAt(error, "/id") == Json(change->id))
        change->fault = link_.Quote(message == nullptr ? "refused" : message->c_str());
    }
  }
}

std::vector<EngineChange*> EngineClient::SendInBulk(std::span<EngineChange* const> changes) {
  std::string body;
  for (EngineChange* change : changes) {
    change->fault.clear();
    body += fmt::format(R"({{"{}":{{"_id":{}}}}})", change->document.empty() ? "delete" : "index",
                        JsonString(BulkId(change->id)));
    body += '\n';
    if (!change->document.empty()) body.append(change->document) += '\n';
  }
  const EngineLink::Reply reply = link_.Ask("POST", "/_bulk", "application/x-ndjson", body);
  if (BlamesDocuments(reply)) {
    FindRefused(changes, reply);
    return {};
  }
  const Json answer = BodyOf(reply);
  const boost::json::array* items = ValueAt(answer, "/items").if_array();
  if (reply.status != 200 || items == nullptr || items->size() != changes.size())
    throw Error(Describe(reply));
  std::vector<EngineChange*> put_off;
  for (size_t i = 0; i < changes.size(); ++i) {
    const bool deletes = changes[i]->document.empty();
    const Json& item = ValueAt((*items)[i], deletes ? "/delete" : "/index");
    const int64_t* stated = ValueAt(item, "/status").if_int64();
    const int64_t status = stated == nullptr ? 0 : *stated;
    if (status / 100 == 2 || (deletes && status == 404)) continue;
    changes[i]->fault = fmt::format("status {}: {}", status, link_.Quote(ErrorIn(item)));
    if (EngineLink::MeansBusy(status)) put_off.push_back(changes[i]);
  }
  return put_off;
}

// Making a change twice does no harm, so it need not be known how far the engine got.
void EngineClient::FindRefused(std::span<EngineChange* const> changes, const EngineLink::Reply& reply) {
  if (changes.size() == 1) {
    changes[0]->fault = Describe(reply);
    return;
  }
  Send(changes.first(changes.size() / 2));
  Send(changes.subspan(changes.size() / 2));
}

void EngineClient::RequireSolrSuccess(const EngineLink::Reply& reply) const {
  if (reply.status != 200 || ValueAt(BodyOf(reply), "/responseHeader/status") != Json(0))
    throw Error(Describe(reply));
}

std::string EngineClient::Describe(const EngineLink::Reply& reply) const {
  // What a server says of a login may repeat it.
  std::string cause = reply.status == 401 || reply.status == 403
                          ? "it does not accept the writer's credentials"
                          : link_.Quote(ErrorIn(BodyOf(reply)));
  if (cause.empty()) {
    cause = reply.status == 413   ? "the document is too large"
            : reply.status == 404 ? "there is no such core or index"
                                  : "the answer is not that engine's";
  }
  return fmt::format("HTTP {}: {}", reply.status, cause);
}

}  // namespace nuthatch::indexer
