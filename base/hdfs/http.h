#pragma once

#include <cstdint>
#include <string>

// One HTTP exchange with a NameNode or a DataNode, on a connection that the calling thread keeps.

namespace nuthatch::hdfs {

struct WebRequest {
  const char* method;
  std::string url;
  bool negotiates = false;  // Answers a challenge with the user's Kerberos ticket.
  int body_file = -1;
  uint64_t body_bytes = 0;
};

struct WebReply {
  long status = 0;      // 0 if no whole reply came.
  std::string failure;  // Why not.
  bool is_hopeless = false;
  bool was_resent = false;  // After a kept connection closed with no reply, libcurl asks again by itself.
  std::string location;
  std::string body;
};

// Follows no redirect.
WebReply Send(const WebRequest& request);

// The file of certificates that libcurl trusts unless told otherwise, or "".
std::string SystemAuthorities();

std::string PercentEncoded(const std::string& text);

// The address of the URL's host, or its name if it has none.
std::string AddressOfHost(const std::string& url);

}  // namespace nuthatch::hdfs
