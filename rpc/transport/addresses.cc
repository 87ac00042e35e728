#include "rpc/transport/addresses.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/lines.h"
#include "base/strings.h"

namespace nuthatch::rpc {

std::string ParseAddress(std::string_view text, std::string_view place) {
  text = Trim(text);
  const size_t divider = text.find_last_of(": \t,;");
  const std::optional<int64_t> port = ParseInt(text.substr(divider + 1));
  std::string host =
      divider == std::string_view::npos ? "127.0.0.1" : ToLowerAscii(Trim(text.substr(0, divider)));
  if (host.ends_with(',') || host.ends_with(';')) host.pop_back();
  if (host.contains(':') && !host.starts_with('[')) host = "[" + host + "]";
  const std::string_view allowed =
      host.starts_with('[') ? "[]:.0123456789abcdef" : "-_.0123456789abcdefghijklmnopqrstuvwxyz";
  // To KJ, "unix" and "unix-abstract" name other kinds of socket.
  if (!port || *port < 0 || *port > UINT16_MAX || host.empty() || host == "unix" || host == "unix-abstract" ||
      host.find_first_not_of(allowed) != std::string::npos) {
    throw Error(fmt::format("{}: \"{}\" is not a host and a port, such as 127.0.0.1:7700", place, text));
  }
  return fmt::format("{}:{}", host, *port);
}

std::vector<std::string> ReadServers(const std::string& path) {
  std::vector<std::string> servers;
  LineReader lines(path);
  for (std::string_view line; lines.Next(line);) {
    line = Trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    const std::string address = ParseAddress(line, lines.Place());
    if (!std::ranges::contains(servers, address)) servers.push_back(address);
  }
  if (servers.empty()) throw Error(fmt::format("{} lists no server; each line is a host and a port", path));
  return servers;
}

}  // namespace nuthatch::rpc
