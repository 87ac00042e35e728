#include "crawler/hostdb/read_hostdb.h"

#include <fmt/core.h>

#include <cmath>

#include "base/directory.h"
#include "base/new_directory.h"
#include "crawler/url/url.h"

namespace nuthatch {

void DumpHostDb(const std::string& hostdb, const std::string& out, const HostDumpOptions& options) {
  using Fields = HostDumpOptions::Fields;
  WriteNewDirectory(out, [&](const std::string& staged) {
    OutputFile file(JoinPath(staged, "part-m-00000"));
    if (options.header && options.fields == Fields::kAll) {
      file.Write(
          "hostname\tunfetched\tfetched\tgone\tredirTemp\tredirPerm\tnotModified\tnumRecords\tdnsFail\tcnxFai"
          "l"
          "\tsumFail\tscore\tlastCheck\thomepage\tmetadata\n");
    }
    ForEachHost(hostdb, [&](std::string_view host, const HostDatum& datum) {
      if (options.chooses && !(std::abs(options.chooses(datum)) > 0)) return;
      const std::string_view key = options.fields == Fields::kHomepages ? datum.homepage : host;
      if (key.empty()) return;
      file.Write(fmt::format("{}\t{}\n", key, options.fields == Fields::kAll ? datum.Describe() : ""));
    });
    file.Close();
  });
}

std::optional<HostDatum> FindHost(const std::string& hostdb, std::string_view typed) {
  std::string url = fmt::format("{}{}", HasHttpScheme(typed) ? "" : "http://", typed);
  const std::string_view wanted = NormalizeUrl(url) ? HostOf(url) : typed;
  std::optional<HostDatum> found;
  ForEachHost(hostdb, [&](std::string_view host, const HostDatum& datum) {
    if (host == wanted || host == typed) found = datum;
  });
  return found;
}

}  // namespace nuthatch
