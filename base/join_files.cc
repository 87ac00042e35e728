#include "base/join_files.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/hdfs/client.h"
#include "base/hdfs/endpoint.h"
#include "base/hdfs/http.h"
#include "base/hdfs/lease.h"

namespace nuthatch {

void RequireJoinable(const std::string& path) {
  if (IsRemote(path) && path.contains(','))
    throw Error(fmt::format("HDFS cannot join files whose path has a comma; name another than {}", path));
}

void JoinRemoteFiles(const std::string& first, std::vector<std::string> rest) {
  constexpr size_t kMaxQueryBytes = 4 << 10;
  // HDFS refuses a source that has no block.
  std::erase_if(rest, [](const std::string& file) {
    const bool is_empty = FileSize(file) == 0;
    if (is_empty) RemoveAll(file);
    return is_empty;
  });
  for (size_t next = 0; next < rest.size();) {
    std::string query = "op=CONCAT&sources=";
    do {
      query += hdfs::PercentEncoded(hdfs::Location::Of(rest[next++]).path) + ',';
    } while (next < rest.size() && query.size() < kMaxQueryBytes);
    query.pop_back();
    hdfs::Lease::RequireAll();
    const hdfs::Answer answer = hdfs::Ask({.method = "POST", .path = first, .query = query});
    const bool was_done = answer.was_repeated && answer.IsMissing() && Exists(first);
    if (!was_done) answer.Require("add the other parts to", first);
  }
}

}  // namespace nuthatch
