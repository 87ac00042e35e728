#include "segment/records/parse.h"

namespace nuthatch {
namespace {

constexpr uint8_t kParseDataVersion = 5;
constexpr uint8_t kParseTextVersion = 2;

}  // namespace

ParseData ParseData::Read(DataInput& in) {
  in.Version("ParseData", 4, kParseDataVersion);
  return ReadEitherLinkForm(in, [](DataInput& fields, bool flagged) {
    return ParseData{ParseStatus::Read(fields), fields.String(), ReadLinks(fields, flagged),
                     Metadata::Read(fields), Metadata::Read(fields)};
  });
}

void ParseData::Write(DataOutput& out) const {
  out.Byte(kParseDataVersion);
  status.Write(out);
  out.Text(title);
  WriteLinks(out, outlinks);
  content_metadata.Write(out);
  parse_metadata.Write(out);
}

ParseText ParseText::Read(DataInput& in) {
  const uint8_t version = in.Version("ParseText", 1, kParseTextVersion);
  return {version == 1 ? in.SizedString(true) : std::string(in.Text())};
}

void ParseText::Write(DataOutput& out) const {
  out.Byte(kParseTextVersion);
  out.Text(text);
}

}  // namespace nuthatch
