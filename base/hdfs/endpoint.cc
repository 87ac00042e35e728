#include "base/hdfs/endpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"

namespace nuthatch::hdfs {
namespace {

std::string_view AuthorityOf(std::string_view url) {
  const size_t start = url.find("://");
  if (start == std::string_view::npos) return {};
  url.remove_prefix(start + 3);
  return url.substr(0, url.find('/'));
}

std::string_view HostPart(std::string_view authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

std::optional<Config> given_settings;

}  // namespace

void UseSettings(Config settings) { given_settings = std::move(settings); }

const Config& HadoopSettings() {
  if (given_settings) return *given_settings;
  static const Config settings = [] {
    Config config;
    const char* named = std::getenv("HADOOP_CONF_DIR");
    const char* home = std::getenv("HADOOP_HOME");
    const bool is_named = named != nullptr && *named != '\0';
    if (!is_named && home == nullptr) return config;
    const std::string directory = is_named ? named : JoinPath(home, "etc/hadoop");
    if (is_named) RequireDirectory(directory, "Hadoop configuration (HADOOP_CONF_DIR)");
    for (const char* name : {"core-site.xml", "hdfs-site.xml"})
      config.ReadSiteFile(JoinPath(directory, name));
    config.ExpandVariables();
    return config;
  }();
  return settings;
}

std::vector<std::string> NameNodeUrls(const std::string& root, const Config& settings) {
  const std::string usual = settings.String("fs.defaultFS", settings.String("fs.default.name"));
  const std::string authority(AuthorityOf(root.ends_with("://") && IsRemote(usual) ? usual : root));
  if (authority.empty()) {
    throw Error(
        fmt::format("{}/ names no NameNode: set HADOOP_CONF_DIR to a directory whose core-site.xml has "
                    "fs.defaultFS, or write hdfs://HOST:PORT/",
                    root));
  }
  const bool is_native = root.starts_with("hdfs:");
  const bool has_tls = is_native ? settings.String("dfs.http.policy") == "HTTPS_ONLY" : root.starts_with('s');
  const char* scheme = has_tls ? "https" : "http";
  const std::string property = fmt::format("dfs.namenode.{}-address", scheme);
  const std::string host(HostPart(authority));

  std::vector<std::string> urls;
  const std::string pair = settings.String("dfs.ha.namenodes." + host);
  for (const std::string_view node : Split(pair, ',')) {
    const std::string name = fmt::format("{}.{}.{}", property, host, node);
    if (!settings.Has(name)) throw Error(fmt::format("the Hadoop configuration lacks {}", name));
    urls.push_back(fmt::format("{}://{}", scheme, settings.String(name)));
  }
  if (!urls.empty()) return urls;
  if (!is_native && host != authority) return {fmt::format("{}://{}", scheme, authority)};
  if (const std::string name = fmt::format("{}.{}", property, host); settings.Has(name))
    return {fmt::format("{}://{}", scheme, settings.String(name))};

  // The path's port is the one for Hadoop's own protocol.
  const std::string address = settings.String(property, has_tls ? "0.0.0.0:9871" : "0.0.0.0:9870");
  const bool is_described = host == HostPart(AuthorityOf(usual)) && HostPart(address) != "0.0.0.0";
  return {fmt::format("{}://{}", scheme,
                      is_described ? address : host + address.substr(HostPart(address).size()))};
}

Location Location::Of(const std::string& remote_path) {
  const std::string normal = AbsolutePath(remote_path);
  const size_t start = normal.find("://") + 3 + AuthorityOf(normal).size();
  std::string root = normal.substr(0, start);

  static std::mutex mutex;
  static std::map<std::vector<std::string>, Endpoint> endpoints;
  const std::vector<std::string> urls = NameNodeUrls(root, HadoopSettings());
  const std::lock_guard lock(mutex);
  const auto [found, is_new] = endpoints.try_emplace(urls);
  if (is_new) found->second.urls = urls;
  return {found->second, std::move(root), start == normal.size() ? "/" : normal.substr(start)};
}

}  // namespace nuthatch::hdfs
