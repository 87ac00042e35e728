#pragma once

#include <string>
#include <string_view>

#include "nuthatch/client.h"

namespace nuthatch {
class Config;
}

namespace nuthatch::rpc {

// The token of a `role` ("node", "search" or "admin"): from the file that ROLE.token.file names, or else from
// $NUTCH_ROLE_TOKEN. Empty if neither is set.
std::string ReadToken(const Config& config, std::string_view role);

// Says how to set it.
std::string TokenAdvice(std::string_view role);

// 128 random bits.
std::string NewToken();

// Takes as long whichever bytes differ.
bool TokensMatch(std::string_view given, std::string_view expected);

// That role's token, and the certificates of tls.ca.file.
ClientOptions DialOptions(const Config& config, std::string_view role);

}  // namespace nuthatch::rpc
