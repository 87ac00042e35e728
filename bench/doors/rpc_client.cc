// rpc_client HOST:PORT QUERIES AT_ONCE: asks each line of the file, and prints how many hits came back.

#include <deque>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "nuthatch/client.h"

namespace nuthatch {
namespace {

size_t CountHits(const std::vector<std::string>& args) {
  Client client(args.at(0));
  std::ifstream lines(args.at(1));
  const size_t at_once = std::stoul(args.at(2));
  std::deque<std::future<Results>> under_way;
  size_t hits = 0;
  const auto wait_until_only = [&](size_t left) {
    for (; under_way.size() > left; under_way.pop_front()) hits += under_way.front().get().hits.size();
  };
  for (std::string query; std::getline(lines, query);) {
    under_way.push_back(client.SearchAsync({.query = query}));
    wait_until_only(at_once - 1);
  }
  wait_until_only(0);
  return hits;
}

}  // namespace
}  // namespace nuthatch

int main(int argc, char** argv) { std::cout << nuthatch::CountHits({argv + 1, argv + argc}) << '\n'; }
