// Searches through `nutch serve`: search HOST:PORT QUERY. After `cmake --install build`:
//
//   g++ -std=c++20 search.cc $(pkg-config --cflags --libs nuthatch-client) -o search

#include <nuthatch/client.h>

#include <cstdlib>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: search HOST:PORT QUERY\n";
    return 2;
  }
  const char* token = std::getenv("NUTCH_SEARCH_TOKEN");
  nuthatch::Client client(argv[1], {.token = token != nullptr ? token : ""});
  try {
    // Keywords for one field, in the background, while the query itself is waited for.
    auto in_titles = client.SearchAsync({.clauses = {{"title", argv[2]}}, .count = 0, .exact_total = true});
    for (const nuthatch::Hit& hit : client.Search({.query = argv[2], .count = 5}).hits) {
      std::cout << hit.score << '\t' << hit.id << '\t' << hit.title.text << '\n';
    }
    std::cout << "In titles: " << in_titles.get().total << '\n';
  } catch (const nuthatch::SearchError& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
