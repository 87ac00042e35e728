#include "indexer/pages/duplicate.h"

#include "crawler/url/url.h"

namespace nuthatch::indexer {

using shard::DocState;

// Bounds the memory for a text that much of the web has, such as a parked domain's.
constexpr size_t kMostOtherHosts = 100'000;

Duplicate Duplicate::Read(DataInput& in) {
  return {in.String(), static_cast<uint32_t>(in.Int()), static_cast<DocState>(in.Byte()), in.String(),
          in.String()};
}

void Duplicate::Write(DataOutput& out) const {
  out.Text(segment);
  out.Count(doc);
  out.Byte(static_cast<uint8_t>(state));
  out.Text(winner);
  out.Text(reason);
}

DuplicateWriter::DuplicateWriter(const ReduceTask& task, std::string_view table)
    : out_(task.OutputPart(table), Duplicate::kJavaClass, Compression::kNone) {}

void DuplicateWriter::Keep(std::string_view url) {
  winner_ = url;
  other_hosts_.clear();
}

void DuplicateWriter::Hide(std::string_view url, const PageEntry& entry, std::string_view reason) {
  const std::string host(HostOf(url));
  const std::string winners_host(HostOf(winner_));
  DocState state = entry.crawl_duplicate ? DocState::kCrawlDuplicate : DocState::kDuplicate;
  // A search within a site covers the hosts under it, and so may find the winner itself.
  if (host != winners_host && !winners_host.ends_with('.' + host) && other_hosts_.size() < kMostOtherHosts &&
      other_hosts_.insert(host).second) {
    state = host == "www." + winners_host ? DocState::kWwwCopy : DocState::kCopy;
  }
  out_.Append(url, Encode(Duplicate{entry.segment, entry.doc, state, winner_, std::string(reason)}));
}

}  // namespace nuthatch::indexer
