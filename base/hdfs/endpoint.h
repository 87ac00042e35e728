#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/config.h"
#include "base/latest.h"

namespace nuthatch::hdfs {

// The properties of core-site.xml and hdfs-site.xml in $HADOOP_CONF_DIR, or else in $HADOOP_HOME/etc/hadoop.
const Config& HadoopSettings();

// Makes a task use its driver's instead. Call it before any other thread starts.
void UseSettings(Config settings);

// The WebHDFS addresses of one file system's NameNodes.
struct Endpoint {
  std::vector<std::string> urls;  // Such as "http://namenode:9870".
  std::atomic<size_t> active = 0;
  std::atomic<bool> has_answered = false;
  // With Kerberos, a NameNode makes a delegation token for each transfer that brings none, and keeps it for a
  // day. This is the last one, percent-encoded, to be used again until it is refused.
  Latest<std::string> lent_token;
};

// `root` is a path's scheme and authority, such as "hdfs://cluster" or "hdfs://".
std::vector<std::string> NameNodeUrls(const std::string& root, const Config& settings);

struct Location {
  Endpoint& endpoint;
  std::string root;
  std::string path;  // Within the file system, in normal form.

  static Location Of(const std::string& remote_path);
};

}  // namespace nuthatch::hdfs
