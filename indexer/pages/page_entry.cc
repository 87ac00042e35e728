#include "indexer/pages/page_entry.h"

namespace nuthatch::indexer {

PageEntry PageEntry::Read(DataInput& in) {
  return {.segment = std::string(in.Text()),
          .doc = static_cast<uint32_t>(in.Int()),
          .fingerprint = in.Long(),
          .fetched = in.Long(),
          .digest = {in.Long(), in.Long()},
          .score = in.Float(),
          .crawl_duplicate = in.Bool(),
          .signature = std::string(in.Text())};
}

void PageEntry::Write(DataOutput& out) const {
  out.Text(segment);
  out.Count(doc);
  for (const int64_t number : {fingerprint, fetched, digest.high, digest.low}) out.Long(number);
  out.Float(score);
  out.Bool(crawl_duplicate);
  out.Text(signature);
}

}  // namespace nuthatch::indexer
