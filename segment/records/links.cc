#include "segment/records/links.h"

#include <algorithm>

namespace nuthatch {

void Link::Write(DataOutput& out) const {
  out.Text(url);
  out.Text(anchor);
  metadata.WriteFlagged(out);
}

std::vector<Link> ReadLinks(DataInput& in, bool flagged) {
  const size_t count = in.Count();
  std::vector<Link> links;
  links.reserve(std::min<size_t>(count, 10'000));
  for (size_t i = 0; i < count; ++i) {
    links.push_back({in.String(), in.String(), flagged ? WritableMap::ReadFlagged(in) : WritableMap()});
  }
  return links;
}

void WriteLinks(DataOutput& out, const std::vector<Link>& links) {
  out.Count(links.size());
  for (const Link& link : links) link.Write(out);
}

Inlinks Inlinks::Read(DataInput& in) { return {ReadEitherLinkForm(in, ReadLinks)}; }

}  // namespace nuthatch
