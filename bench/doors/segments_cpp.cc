// The C++ segment API as a user's program calls it. Each action prints how many pages it handled.
//
//   write SEGMENTS FILE   adds the file's lines, each a URL, a tab and a body
//   find SEGMENTS FILE    looks up the file's lines, each a URL
//   scan SEGMENTS         reads every page

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "nuthatch/segments.h"

namespace nuthatch::segments {
namespace {

int WritePages(const std::string& directory, std::ifstream lines) {
  Writer writer(directory);
  int count = 0;
  for (std::string url, body; std::getline(lines, url, '\t') && std::getline(lines, body);) {
    count += writer.Add({url, 200, {{"Content-Type", "text/html"}}, body}) ? 1 : 0;
  }
  writer.Commit();
  return count;
}

bool IsWhole(const StoredPage& page) { return !page.body.empty() && !page.text.empty(); }

int FindPages(const std::string& directory, std::ifstream lines) {
  Reader reader(directory);
  int count = 0;
  for (std::string url; std::getline(lines, url);) {
    const std::optional<StoredPage> page = reader.Find(url);
    count += page && IsWhole(*page) ? 1 : 0;
  }
  return count;
}

int ScanPages(const std::string& directory) {
  Cursor pages = Reader(directory).Scan();
  int count = 0;
  while (const std::optional<StoredPage> page = pages.Next()) count += IsWhole(*page) ? 1 : 0;
  return count;
}

int RunAction(const std::vector<std::string>& args) {
  if (args.at(0) == "scan") return ScanPages(args.at(1));
  return (args[0] == "write" ? WritePages : FindPages)(args.at(1), std::ifstream(args.at(2)));
}

}  // namespace
}  // namespace nuthatch::segments

int main(int argc, char** argv) {
  std::cout << nuthatch::segments::RunAction({argv + 1, argv + argc}) << '\n';
}
