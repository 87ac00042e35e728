#pragma once

#include <cstdint>
#include <optional>
#include <string>

// WebHDFS: its authentication, redirects, errors and retries.

namespace nuthatch::hdfs {

// The variable in which a task gets its delegation token.
inline constexpr char kTokenVariable[] = "NUTHATCH_HDFS_TOKEN";

struct Call {
  const char* method;
  std::string path;   // With its hdfs://.
  std::string query;  // Such as "op=OPEN&offset=0".

  // If not 0, the call is about the file with this id, wherever it is now.
  uint64_t id = 0;

  int upload = -1;  // A local file for the DataNode.
  uint64_t upload_bytes = 0;
  std::optional<uint64_t> reply_bytes;  // A reply of another size is asked for again.
};

struct Answer {
  std::string body;
  std::string exception;  // Empty on success; otherwise such as "FileNotFoundException".
  std::string message;
  bool was_repeated = false;  // So an earlier try may have had its effect.

  bool IsMissing() const { return exception == "FileNotFoundException"; }

  // Throws "cannot ACTION PATH: message" after a failure.
  const Answer& Require(std::string_view action, std::string_view path) const;
};

// Follows the redirect to a DataNode, and tries again, elsewhere if it can, while the trouble may pass.
Answer Ask(const Call& call);

}  // namespace nuthatch::hdfs
