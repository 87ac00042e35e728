#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crawler/fetch/fetch_request.h"
#include "segment/table.h"

namespace nuthatch {

// Streams a segment's fetch list, and sees that no URL is fetched twice in the round. It holds a 64-bit hash
// for each URL, and no more.
class FetchList {
 public:
  // Reads the whole list once, so that a damaged one fails before anything is fetched.
  explicit FetchList(const std::string& segment);

  // Throws if the segment has no list.
  static std::vector<std::string> FilesOf(const std::string& segment);

  size_t Parts() const { return files_.size(); }

  // How many more entries Next will give.
  size_t Left() const { return left_; }

  // The next entry that is not done. Its URL is as listed.
  std::optional<FetchRequest> Next();

  void MarkDone(std::string_view url);

  // Removes an entry that Next has yet to give. False if there is none.
  bool Take(std::string_view url);

  // Takes a redirect's target into the round. False if it is there already.
  bool Claim(std::string_view url);

 private:
  std::vector<std::string> files_;
  size_t next_file_ = 0;
  std::optional<PartReader> part_;
  boost::unordered_flat_map<size_t, bool> taken_;
  size_t left_ = 0;
};

}  // namespace nuthatch
