#include "rpc/transport/credentials.h"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <sys/random.h>

#include <algorithm>
#include <cstdlib>

#include "base/config.h"
#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/strings.h"

namespace nuthatch::rpc {
namespace {

std::string TokenVariable(std::string_view role) {
  std::string name = fmt::format("nutch_{}_token", role);
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return std::toupper(c); });
  return name;
}

}  // namespace

std::string ReadToken(const Config& config, std::string_view role) {
  if (const auto file = config.FindFile(fmt::format("{}.token.file", role), "")) {
    LineReader lines(*file);
    for (std::string_view line; lines.Next(line);) {
      if (!Trim(line).empty()) return std::string(Trim(line));
    }
    throw Error(fmt::format("{} holds no token", *file));
  }
  const char* token = std::getenv(TokenVariable(role).c_str());
  return std::string(Trim(token != nullptr ? token : ""));
}

std::string TokenAdvice(std::string_view role) {
  return fmt::format("set {} or -D {}.token.file=FILE", TokenVariable(role), role);
}

std::string NewToken() {
  std::string bytes(16, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) ThrowSystemError("make", "a token");
  return ToHex(bytes);
}

bool TokensMatch(std::string_view given, std::string_view expected) {
  return given.size() == expected.size() && CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0;
}

ClientOptions DialOptions(const Config& config, std::string_view role) {
  ClientOptions options{ReadToken(config, role)};
  if (const auto file = config.FindFile("tls.ca.file", "")) {
    options.trusted_certificates = ReadFile(*file);
    if (!options.trusted_certificates.contains("BEGIN CERTIFICATE")) {
      config.Reject("tls.ca.file", "a file of certificates in PEM form");
    }
  }
  return options;
}

}  // namespace nuthatch::rpc
