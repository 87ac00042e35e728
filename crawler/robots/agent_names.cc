#include "crawler/robots/agent_names.h"

#include "base/config.h"
#include "base/strings.h"

namespace nuthatch {

std::vector<std::string> AgentNames(const Config& config) {
  return SplitAgentNames(config.String("http.agent.name", "Nuthatch") + "," +
                         config.String("http.robots.agents"));
}

std::vector<std::string> SplitAgentNames(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string_view name : Split(list, ',')) {
    if (name != "*") names.emplace_back(Trim(name.substr(0, name.find('/'))));
  }
  return names;
}

}  // namespace nuthatch
