#pragma once

#include <string>
#include <string_view>
#include <vector>

// An address is "host:port", with an IPv6 host in brackets.

namespace nuthatch::rpc {

// Takes "host:port", "host port" or a bare port, which is on 127.0.0.1. Throws an Error that starts with
// `place`.
std::string ParseAddress(std::string_view text, std::string_view place);

// The distinct addresses of a file with one a line, in order. `#` starts a comment.
std::vector<std::string> ReadServers(const std::string& path);

}  // namespace nuthatch::rpc
