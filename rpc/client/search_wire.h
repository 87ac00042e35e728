#pragma once

// Requests and results to and from their messages.

#include <search_v1.capnp.h>

#include <string>
#include <vector>

#include "nuthatch/search.h"

namespace nuthatch::rpc {

// Both keep any U+0000.
inline capnp::Text::Reader TextOf(const std::string& text) { return {text.c_str(), text.size()}; }
inline std::string StringOf(capnp::Text::Reader text) { return {text.begin(), text.size()}; }

// Calls write(item, element) for each item and its place in `list`, which has as many.
template <typename Items, typename List, typename WriteItem>
void WriteEach(const Items& items, List list, WriteItem write) {
  unsigned index = 0;
  for (const auto& item : items) write(item, list[index++]);
}

template <typename List, typename ReadItem>
auto ReadEach(List list, ReadItem read) {
  std::vector<decltype(read(list[0]))> items;
  items.reserve(list.size());
  for (const auto& element : list) items.push_back(read(element));
  return items;
}

void WriteTexts(const std::vector<std::string>& texts, capnp::List<capnp::Text>::Builder list);
std::vector<std::string> ReadTexts(capnp::List<capnp::Text>::Reader list);

void WriteRequest(const Request& request, wire::Request::Builder out);
Request ReadRequest(wire::Request::Reader in);

void WriteResults(const Results& results, wire::Results::Builder out);
Results ReadResults(wire::Results::Reader in);

}  // namespace nuthatch::rpc
