// Parses the HTML files that a list names, one path a line, and does nothing with them: the floor under a
// crawl's CPU time.

#include <fmt/core.h>
#include <gumbo.h>

#include <string>

#include "base/file.h"
#include "base/lines.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "Usage: gumbo_parse LIST\n");
    return 1;
  }
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  std::string_view path;
  for (nuthatch::LineReader list(argv[1]); list.Next(path);) {
    const std::string page = nuthatch::ReadFile(std::string(path));
    gumbo_destroy_output(&options, gumbo_parse_with_options(&options, page.data(), page.size()));
  }
}
