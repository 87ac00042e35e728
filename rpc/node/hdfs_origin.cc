#include "rpc/node/hdfs_origin.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/error.h"
#include "base/hdfs/endpoint.h"
#include "base/strings.h"
#include "shard/manifest.h"

namespace nuthatch::rpc {
namespace {

// Such as "hdfs://cluster".
std::vector<std::string> ConfiguredFileSystems(const Config& settings) {
  std::vector<std::string> roots;
  const std::string usual = settings.String("fs.defaultFS", settings.String("fs.default.name"));
  if (IsRemote(usual)) roots.push_back(hdfs::Location::Of(usual).root);
  const std::string services = settings.String("dfs.nameservices");
  for (const std::string_view service : Split(services, ',')) {
    const std::string root = fmt::format("hdfs://{}", service);
    if (!std::ranges::contains(roots, root)) roots.push_back(root);
  }
  return roots;
}

// A cluster may offer TLS beside plain HTTP. The port of an hdfs:// root is for neither.
std::string WithTls(const std::string& root) {
  if (!root.starts_with("hdfs:")) return root;
  const std::string authority = root.substr(root.find("://") + 3);
  return "swebhdfs://" + (authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':')));
}

void RequireConfigured(const std::string& origin) {
  if (!IsRemote(origin)) throw Error(fmt::format("a node pulls only from HDFS, not from {:.200}", origin));
  const Config& settings = hdfs::HadoopSettings();
  const std::vector<std::string> roots = ConfiguredFileSystems(settings);
  if (roots.empty()) {
    throw Error(fmt::format(
        "this node knows no NameNode to read {} from; start it with HADOOP_CONF_DIR set to a directory whose "
        "core-site.xml has fs.defaultFS",
        origin));
  }
  const std::vector<std::string>& wanted = hdfs::Location::Of(origin).endpoint.urls;
  for (const std::string& root : roots) {
    const std::vector<std::string> urls =
        hdfs::NameNodeUrls(origin.starts_with("swebhdfs:") ? WithTls(root) : root, settings);
    if (std::all_of(wanted.begin(), wanted.end(),
                    [&](const std::string& url) { return std::count(urls.begin(), urls.end(), url) > 0; }))
      return;
  }
  throw Error(
      fmt::format("this node reads only from {}, which its HADOOP_CONF_DIR names, and {} is not there",
                  Join(roots, " and "), origin));
}

}  // namespace

std::string PullPiece(const std::string& origin, uint32_t shard, const ReleaseFile& file, uint64_t offset,
                      size_t count) {
  RequireConfigured(origin);
  if (count > kMostPulledBytes || offset > file.bytes || count > file.bytes - offset)
    throw Error(fmt::format("a piece of {} is out of place", file.name));
  const std::string lucene = JoinPath(origin, shard::ShardName(shard));
  // Opened for each piece, as a file that stayed open would read ahead of the deploy's rate.
  const InputFile input(JoinPath(file.is_side ? shard::SideDirectory(lucene) : lucene, file.name));
  if (input.Size() != file.bytes) {
    throw Error(fmt::format("{} has {} bytes, and the index's manifest says {}", input.Path(), input.Size(),
                            file.bytes));
  }
  std::string piece(count, '\0');
  input.Read(offset, piece.data(), count);
  return piece;
}

}  // namespace nuthatch::rpc
