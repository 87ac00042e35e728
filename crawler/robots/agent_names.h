#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

class Config;

// The names that the crawler answers to in robots.txt: first `http.agent.name`, or "Nuthatch", then those in
// `http.robots.agents`.
std::vector<std::string> AgentNames(const Config& config);

// Reads a list separated by commas. "Bot/1.0" is the agent "Bot", and "*" is no name.
std::vector<std::string> SplitAgentNames(std::string_view list);

}  // namespace nuthatch
