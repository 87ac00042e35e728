#pragma once

#include <map>
#include <string>

namespace nuthatch::indexer {

// What an index makes of one URL.
struct PageStanding {
  enum class Kind {
    kAbsent,     // The index knows nothing of it.
    kLeftOut,    // The last run read it and gave it no document.
    kRemoved,    // By `nutch remove`, whether or not it has a document.
    kDuplicate,  // Hidden for a better page.
    kSearchable,
  };

  Kind kind = Kind::kAbsent;
  std::string shard;   // Such as "shard-0", if it has a document.
  std::string reason;  // A phrase; for kRemoved, the line of the list.
  // For kDuplicate. The winner may be hidden in turn. It is empty if an earlier release hid the page, or if
  // the index is on HDFS and has too many duplicates to search.
  std::string winner;
  bool is_found_by_site = false;

  // One line, without a full stop, to follow "it is".
  std::string Describe() const;
};

// `directory` is an index or a crawl, which need not have been indexed. `url` is in normal form.
PageStanding FindPageStanding(const std::string& directory, const std::string& url);

// The pages that the index's last run hid for ones that have since been taken down, each with that one.
std::map<std::string, std::string> DuplicatesOfRemoved(const std::string& index);

}  // namespace nuthatch::indexer
