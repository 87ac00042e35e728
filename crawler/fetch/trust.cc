#include "crawler/fetch/trust.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include "base/config.h"
#include "base/error.h"
#include "base/hdfs/http.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

std::string ReadSystemCertificates() {
  const std::string path = hdfs::SystemAuthorities();
  return path.empty() ? "" : ReadFile(path);
}

}  // namespace

TrustedCertificates::TrustedCertificates(const Config& config) {
  if (config.Has("http.tls.ca.file")) path_ = *config.FindFile("http.tls.ca.file", {});
  const std::string extra = config.String("http.tls.ca.extra");
  if (extra.empty()) return;
  std::string all = path_.empty() ? ReadSystemCertificates() : ReadFile(path_);
  for (const std::string_view file : Split(extra, ',')) {
    const std::string text = ReadFile(std::string(file));
    const size_t start = text.find("-----BEGIN CERTIFICATE-----");
    if (start == std::string::npos)
      throw Error(fmt::format("{} (http.tls.ca.extra) holds no certificate in PEM form", file));
    all.append("\n").append(text, start);
  }
  // libcurl keeps what it reads from a path, but would parse a blob again for each connection.
  joined_ = std::make_shared<Descriptor>(memfd_create("certificates", MFD_CLOEXEC));
  if (joined_->Get() < 0) ThrowSystemError("join", extra);
  path_ = fmt::format("/proc/self/fd/{}", joined_->Get());
  WriteFile(path_, all);
}

}  // namespace nuthatch
