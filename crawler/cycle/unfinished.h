#pragma once

#include <string>
#include <vector>

namespace nuthatch {

// The newest segments, oldest first, back to the last one whose fetches the crawldb has taken in. It judges
// by the data alone, so it suits a crawl that was killed, run step by step or begun by Nutch.
std::vector<std::string> UnfinishedSegments(const std::string& crawldb,
                                            const std::string& segments_directory);

}  // namespace nuthatch
