#include "segment/records/status.h"

namespace nuthatch {
namespace {

constexpr uint8_t kStatusVersion = 2;

// A count, or -1 for none, then the strings; version 1 gzips each.
std::vector<std::string> ReadStatusArgs(DataInput& in, uint8_t version) {
  std::vector<std::string> args;
  for (int32_t left = in.Int(); left > 0; --left) args.push_back(in.SizedString(version == 1));
  return args;
}

void WriteStatusArgs(DataOutput& out, const std::vector<std::string>& args) {
  out.Int(args.empty() ? -1 : static_cast<int32_t>(args.size()));
  for (const std::string& arg : args) out.SizedString(arg);
}

}  // namespace

ProtocolStatus ProtocolStatus::Read(DataInput& in) {
  const uint8_t version = in.Version("ProtocolStatus", 1, kStatusVersion);
  return {Code{in.Byte()}, in.Long(), ReadStatusArgs(in, version)};
}

void ProtocolStatus::Write(DataOutput& out) const {
  out.Byte(kStatusVersion);
  out.Byte(static_cast<uint8_t>(code));
  out.Long(last_modified);
  WriteStatusArgs(out, args);
}

ParseStatus ParseStatus::Read(DataInput& in) {
  const uint8_t version = in.Version("ParseStatus", 1, kStatusVersion);
  return {Major{in.Byte()}, Minor{in.Short()}, ReadStatusArgs(in, version)};
}

void ParseStatus::Write(DataOutput& out) const {
  out.Byte(kStatusVersion);
  out.Byte(static_cast<uint8_t>(major));
  out.Short(static_cast<uint16_t>(minor));
  WriteStatusArgs(out, args);
}

}  // namespace nuthatch
