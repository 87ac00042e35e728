#include "segment/records/content.h"

#include "segment/hadoop/codec.h"

namespace nuthatch {
namespace {

constexpr int32_t kContentVersion = -1;

Content ReadContentFields(DataInput& in) {
  return {in.String(), in.String(), std::string(in.Bytes(in.Count())), in.String(), Metadata::Read(in)};
}

}  // namespace

Content Content::Read(DataInput& in) {
  const int32_t version_or_size = in.Int();
  if (version_or_size == kContentVersion) return ReadContentFields(in);
  // Up to Nutch 0.9 the record compressed itself.
  std::string buffer;
  DataInput expanded(Decompress(Codec::kZlib, in.Bytes(static_cast<uint32_t>(version_or_size)), buffer),
                     in.StringClass());
  expanded.Version("Content", 0, 2);
  return ReadContentFields(expanded);
}

void Content::Write(DataOutput& out) const {
  out.Int(kContentVersion);
  out.Text(url);
  out.Text(base);
  out.SizedString(body);
  out.Text(content_type);
  metadata.Write(out);
}

}  // namespace nuthatch
