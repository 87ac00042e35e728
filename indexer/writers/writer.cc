#include "indexer/writers/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/config.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "base/xml.h"
#include "crawler/url/plugins.h"
#include "crawler/url/url.h"

namespace nuthatch::indexer {
namespace {

using Engine = Writer::Engine;

constexpr std::string_view kStockSolrUrl = "http://localhost:8983/solr/nutch";
constexpr std::string_view kCaProperty = "index.writers.ca.file";
constexpr std::string_view kUrlAdvice =
    "must start with http:// or https://, and hold no user name, password or query";

// Empty unless it is as kUrlAdvice says.
std::string BaseUrl(std::string_view typed) {
  std::string url(typed);
  if (url.find_first_of("@?") != std::string::npos || !NormalizeUrl(url)) return {};
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

// org.apache.nutch.indexwriter.solr.SolrIndexWriter is in the plugin indexer-solr.
std::string PluginOf(const WriterDefinition& definition) {
  const std::vector<std::string_view> words = Split(definition.java_class, '.');
  const std::string_view package = words.size() < 2 ? "" : words[words.size() - 2];
  return fmt::format("indexer-{}", package == "opensearch1x" ? "opensearch-1x" : package);
}

Writer NewWriter(Engine engine, const Config& config) {
  return {
      .engine = engine,
      .ca_file = CaFileOfWriters(config),
      .retries = config.Int("index.writers.retries", 8, 0),
      .first_pause_millis = config.Int("index.writers.backoff.ms", 100, 0),
      .timeout_millis = static_cast<int64_t>(1000 * config.Double("index.writers.timeout", 120, 0.001, 1e6)),
      .adds_domain = config.Bool("indexer.add.domain", false),
      .score_power = config.Double("indexer.score.power", 0.5, 0, 1)};
}

// A schema made for Nutch refuses the fields that it does not know.
void KeepToNutchFields(const WriterDefinition& definition, const PluginChoice& plugins, Writer& writer) {
  writer.mappings = definition.mappings;
  writer.unsent_fields = {"description", "published"};
  if (!plugins.Has("index-anchor", true)) writer.unsent_fields.insert("anchor");
  if (!plugins.Has("index-more")) writer.unsent_fields.insert({"type", "date"});
  if (!plugins.Has("language-identifier")) writer.unsent_fields.insert("lang");
  for (const FieldMapping& mapping : writer.mappings) writer.unsent_fields.erase(mapping.source);
}

void TakeLogin(const WriterDefinition& definition, std::string_view usual_name, Writer& writer) {
  writer.username = definition.Text("username", usual_name);
  const auto password = definition.parameters.find("password");
  if (password != definition.parameters.end()) writer.password = password->second;
}

void AddSolrWriters(const WriterDefinition& definition, Writer writer, std::vector<Writer>& writers) {
  const std::string type = ToLowerAscii(definition.Text("type", "http"));
  if (type != "http" && type != "cloud") definition.Reject(R"("type" must be http or cloud)");
  if (type == "cloud" && definition.Text("collection").empty())
    definition.Reject(R"("collection" is missing)");
  writer.most_batch_documents = definition.Number("commitSize", 1000, 1);
  writer.weight_field = definition.Text("weight.field");
  if (EqualsIgnoreCase(definition.Text("auth"), "true")) {
    TakeLogin(definition, "", writer);
    const std::string scheme = definition.Text("auth.header.name");
    const std::string token = definition.Text("auth.header.value");
    if (!scheme.empty() && !token.empty()) writer.authorization = scheme + ' ' + token;
    if (writer.authorization.find_first_of("\r\n") != std::string::npos)
      definition.Reject("its header has a line break");
  }
  const std::string urls = definition.Text("url");
  if (Split(urls, ',').empty()) definition.Reject(R"("url" is missing)");
  for (const std::string_view typed : Split(urls, ',')) {
    const std::string url = BaseUrl(typed);
    if (url.empty()) definition.Reject(fmt::format("\"url\" {}", kUrlAdvice));
    writer.urls.push_back(type == "cloud" ? url + '/' + definition.Text("collection") : url);
    if (type == "cloud") continue;
    // Each of several plain servers gets everything.
    writers.push_back(writer);
    writer.urls.clear();
  }
  if (type == "cloud") writers.push_back(std::move(writer));
}

Writer BulkWriter(const WriterDefinition& definition, Writer writer) {
  writer.most_batch_documents = definition.Number("max.bulk.docs", 250, 1);
  writer.most_batch_bytes = definition.Number("max.bulk.size", 2'500'500, 1);
  writer.first_pause_millis = definition.Number("exponential.backoff.millis", writer.first_pause_millis, 0);
  writer.retries = definition.Number("exponential.backoff.retries", writer.retries, 0);
  if (writer.engine == Engine::kOpenSearch) TakeLogin(definition, "admin", writer);
  if (EqualsIgnoreCase(definition.Text("auth"), "true")) TakeLogin(definition, "elastic", writer);
  if (!definition.Text("key.store.path").empty()) definition.Reject("client certificates are not supported");
  if (!definition.Text("trust.store.path").empty() && writer.ca_file.empty()) {
    definition.Reject("Java's trust stores cannot be read; name a PEM file in index.writers.ca.file");
  }
  const std::string hosts = definition.Text("host");
  for (const std::string_view host : Split(hosts, ',')) {
    writer.urls.push_back(
        BaseUrl(fmt::format("{}://{}:{}/{}", definition.Text("scheme", "http"), host,
                            definition.Number("port", 9200, 1), definition.Text("index", "nutch"))));
    if (writer.urls.back().empty())
      definition.Reject(R"("scheme", "host" and "port" do not make an address)");
  }
  if (writer.urls.empty()) definition.Reject(R"("host" is missing)");
  return writer;
}

// By the ids in index.writers, or else by their plugins.
std::vector<WriterDefinition> EnabledDefinitions(const Config& config, const PluginChoice& plugins) {
  const std::string chosen = config.String("index.writers");
  if (EqualsIgnoreCase(chosen, "none")) return {};
  const std::optional<std::string> file = config.FindFile("indexer.indexwriters.file", "index-writers.xml");
  std::vector<WriterDefinition> all = file ? ReadWriterFile(*file) : std::vector<WriterDefinition>();
  std::vector<WriterDefinition> enabled;
  for (const std::string_view id : Split(chosen, ',')) {
    const auto found = std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.id == id; });
    if (found == all.end()) config.Reject("index.writers", "none, or ids of writers in index-writers.xml");
    enabled.push_back(*found);
  }
  if (!chosen.empty()) return enabled;
  std::erase_if(all, [&](const WriterDefinition& each) {
    return !plugins.Has(PluginOf(each), PluginOf(each) == "indexer-solr");
  });
  if (const auto routes = config.FindFile("exchanges.exchanges.file", "exchanges.xml");
      routes && !all.empty()) {
    ForEachXmlRecord(*routes, "exchange", [](const XmlRecord& exchange) {
      throw Error(
          exchange.place +
          ": exchanges are not supported; name the writers that should get every document in index.writers");
    });
  }
  for (const std::string_view plugin : {"indexer-solr", "indexer-elastic", "indexer-opensearch-1x"}) {
    if (all.empty() && plugins.Has(plugin))
      Warn(fmt::format("{} has no writer in index-writers.xml", plugin));
  }
  return all;
}

}  // namespace

std::string Writer::Name() const {
  constexpr std::array kNames = {"Solr", "OpenSearch", "Elasticsearch"};
  return fmt::format("{} at {}", kNames[static_cast<size_t>(engine)], Join(urls, ", "));
}

std::string CaFileOfWriters(const Config& config) {
  return config.Has(kCaProperty) ? *config.FindFile(kCaProperty, {}) : "";
}

std::vector<Writer> ConfiguredWriters(const Config& config) {
  const PluginChoice plugins(config);
  std::vector<Writer> writers;
  for (const WriterDefinition& definition : EnabledDefinitions(config, plugins)) {
    const std::string plugin = PluginOf(definition);
    Writer writer = NewWriter(Engine::kSolr, config);
    KeepToNutchFields(definition, plugins, writer);
    if (plugin == "indexer-solr") {
      writer.is_stock = !config.Has("plugin.includes") && !config.Has("index.writers") &&
                        definition.Text("url") == kStockSolrUrl;
      AddSolrWriters(definition, std::move(writer), writers);
    } else if (plugin == "indexer-elastic" || plugin == "indexer-opensearch-1x") {
      writer.engine = plugin == "indexer-elastic" ? Engine::kElasticsearch : Engine::kOpenSearch;
      writers.push_back(BulkWriter(definition, std::move(writer)));
    } else {
      Warn(fmt::format("{}: writer \"{}\" gets nothing, as {} is not supported; see nutch export",
                       definition.place, definition.id, plugin));
    }
  }
  for (const auto& [engine, property] : {std::pair(Engine::kSolr, "index.writers.solr"),
                                         {Engine::kOpenSearch, "index.writers.opensearch"},
                                         {Engine::kElasticsearch, "index.writers.elasticsearch"}}) {
    if (!config.Has(property)) continue;
    std::erase_if(writers, [](const Writer& writer) { return writer.is_stock; });
    const std::string url = BaseUrl(config.String(property));
    if (url.empty() || url == OriginOf(url + '/')) {
      throw Error(fmt::format("{} {}; it ends with the name of a core or an index", property, kUrlAdvice));
    }
    Writer& writer = writers.emplace_back(NewWriter(engine, config));
    writer.urls = {url};
    writer.username = config.String("index.writers.username");
    writer.password = config.String("index.writers.password");
  }
  return writers;
}

}  // namespace nuthatch::indexer
