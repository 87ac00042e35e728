#include "archive/read/record_reader.h"

#include "archive/read/fields.h"
#include "base/strings.h"

namespace nuthatch::archive {
namespace {

constexpr size_t kMaxHeadBytes = 1 << 20;
constexpr size_t kMaxHeadLines = 1000;
constexpr size_t kMaxFirstLineBytes = 64 << 10;
constexpr std::string_view kWarcTrailer = "\r\n\r\n";
constexpr std::string_view kBetweenRecords("\r\n\0", 3);

constexpr std::string_view kCutShort = "the record is cut short, or its length is wrong";
constexpr std::string_view kWrongLength = "the record does not end where its length says";

// Damage can change a record's bytes and leave its length, and a member that fails is never checksummed.
// Precondition: `record` has just been read.
bool FillsDamagedMember(Input& input, const Record& record) {
  if (!input.PendingDamage() || input.PendingDamage()->place != record.place) return false;
  std::string_view rest = input.Peek(0);
  rest.remove_prefix(std::min(rest.find_first_not_of(kBetweenRecords), rest.size()));
  return !StartsRecord(rest.substr(0, kMaxFirstLineBytes));
}

}  // namespace

bool StartsRecord(std::string_view bytes) { return StartsWarcRecord(bytes) || StartsArcRecord(bytes); }

RecordReader::RecordReader(Input& input, size_t max_block_bytes, std::function<void(const Damage&)> on_damage)
    : input_(input), max_block_bytes_(max_block_bytes), on_damage_(std::move(on_damage)) {}

bool RecordReader::Next(Record& record) {
  std::string().swap(long_block_);
  while (true) {
    if (!SkipLineEnds()) {
      std::optional<Damage> damage = input_.TakeDamage();
      if (!damage) return false;
      Report(*damage);
      continue;
    }
    record = {.place = input_.Here()};
    size_t head_bytes = 0;
    std::string_view cause = ReadHead(record.fields, head_bytes);
    if (cause.empty()) cause = ReadBlock(head_bytes, record);
    if (cause.empty() && !FillsDamagedMember(input_, record)) return true;

    const std::optional<Damage>& deeper = input_.PendingDamage();
    Report(deeper && deeper->place == record.place ? *deeper : Damage{record.place, std::string(cause)});
    if (input_.Here() == record.place && !input_.Peek(1).empty()) input_.Skip(1);
    FindRecord();
  }
}

void RecordReader::Report(const Damage& damage) {
  if (std::exchange(last_damage_, damage.place) != damage.place) on_damage_(damage);
}

// False at the end.
bool RecordReader::SkipLineEnds() {
  for (std::string_view bytes; !(bytes = input_.Peek(1)).empty();) {
    const size_t count = bytes.find_first_not_of(kBetweenRecords);
    input_.Skip(std::min(count, bytes.size()));
    if (count != bytes.npos) return true;
  }
  return false;
}

bool RecordReader::AtRecord() {
  const std::string_view line = input_.PeekLine(0, kMaxFirstLineBytes);
  if (format_ != Format::kArc && StartsWarcRecord(line)) {
    format_ = Format::kWarc;
    return true;
  }
  if (format_ == Format::kWarc || !StartsArcRecord(line)) return false;
  format_ = Format::kArc;
  return true;
}

// A writer that was killed and restarted leaves a WARC record's start in the middle of a line.
void RecordReader::FindRecord() {
  const bool at_boundary = input_.IsGzip() && input_.Here().expanded == 0;
  if ((at_boundary || format_ == Format::kWarc) && AtRecord()) return;
  while (!input_.Peek(1).empty()) {
    const std::string_view line = input_.PeekLine(0, kMaxFirstLineBytes);
    const size_t version = format_ == Format::kArc ? line.npos : line.rfind("WARC/");
    input_.Skip(std::min({version == 0 ? line.npos : version, line.size(), input_.LeftInMember()}));
    if (AtRecord()) return;
  }
}

std::string_view RecordReader::ReadHead(Metadata& fields, size_t& head_bytes) {
  if (!AtRecord()) return "no record starts here";
  std::string_view head = input_.PeekLine(0, kMaxFirstLineBytes);
  const size_t first_line = head_bytes = head.size();
  if (format_ == Format::kArc) return ReadArcLine(head, fields) ? "" : "no record starts here";

  for (size_t lines = 0, last = 0; !Trim(head.substr(last)).empty(); ++lines) {
    last = head.size();
    head = input_.PeekLine(last, kMaxHeadBytes);
    if (lines == kMaxHeadLines) return "the record's header has no end within 1,000 lines";
    if (head.size() == kMaxHeadBytes) return "the record's header has no end within 1 MiB";
    if (head.size() <= last || !head.ends_with('\n')) return kCutShort;
  }
  head_bytes = head.size();
  head.remove_prefix(first_line);
  const bool all_fields = TakeFields(head, [&](auto name, auto value) { fields.Add(name, value); });
  return all_fields && fields.GetAll("WARC-Type").size() == 1 ? "" : "the record's header is malformed";
}

// Writers differ in how many line ends they put after a block.
bool RecordReader::MayFollowBlock(std::string_view bytes) const {
  if (bytes.starts_with(format_ == Format::kWarc ? kWarcTrailer : "\n")) return true;
  bytes.remove_prefix(std::min(bytes.find_first_not_of(kBetweenRecords), bytes.size()));
  if (format_ == Format::kWarc) return bytes.empty() || StartsWarcRecord(bytes);
  return bytes.empty() || StartsArcRecord(bytes.substr(0, kMaxFirstLineBytes));
}

// Looks no further than it must, since more may be long in coming down a pipe.
bool RecordReader::EndsWellAt(size_t end) {
  const std::string_view trailer = format_ == Format::kWarc ? kWarcTrailer : "\n";
  std::string_view bytes = input_.Peek(end + trailer.size());
  if (bytes.size() >= end && bytes.substr(end).starts_with(trailer)) return true;
  bytes = input_.Peek(end + kMaxFirstLineBytes);
  if (bytes.size() < end) return false;
  // From the middle of its URL's scheme, an ARC line still looks like one.
  if (format_ == Format::kArc && end > 0 && end < bytes.size() && IsAsciiAlpha(bytes[end - 1]) &&
      IsAsciiAlpha(bytes[end])) {
    return false;
  }
  return MayFollowBlock(bytes.substr(end));
}

std::string_view RecordReader::ReadBlock(size_t head_bytes, Record& record) {
  const int64_t length = ParseInt(record.fields.Get("Content-Length")).value_or(-1);
  if (length < 0) return "the record has no valid length";
  if (format_ == Format::kArc && record.fields.Get("WARC-Type") == "warcinfo") {
    // Writers disagree on what the length of this one counts.
    input_.Skip(head_bytes);
    if (!AtRecord()) FindRecord();
    return {};
  }
  if (static_cast<uint64_t>(length) > max_block_bytes_) return ReadLongBlock(head_bytes, length, record);
  const size_t end = head_bytes + length;
  const bool ends_well = EndsWellAt(end);
  const std::string_view bytes = input_.Peek(0);
  if (!ends_well) return bytes.size() < end ? kCutShort : kWrongLength;
  record.block = bytes.substr(head_bytes, length);
  input_.Skip(end);
  return {};
}

// What is skipped cannot be searched for records afterwards, so the length is doubted first.
std::string_view RecordReader::ReadLongBlock(size_t head_bytes, uint64_t length, Record& record) {
  if (const auto last = input_.PeekFar(head_bytes + length - 1, kMaxFirstLineBytes)) {
    if (last->empty()) return kCutShort;
    if (!MayFollowBlock(std::string_view(*last).substr(1))) return kWrongLength;
  }
  const size_t kept_end = head_bytes + max_block_bytes_;
  if (input_.Peek(kept_end).size() < kept_end) return kCutShort;
  // Copied member by member, so that a wrong length costs no more than its own record.
  long_block_.clear();
  for (uint64_t left = head_bytes + length; left > 0;) {
    if (input_.Peek(1).empty()) return kCutShort;
    const Place here = input_.Here();
    if (input_.IsGzip() && here.expanded == 0 && here != record.place && AtRecord()) return kWrongLength;
    const size_t count = std::min<uint64_t>(left, input_.LeftInMember());
    long_block_ += input_.Peek(0).substr(0, std::min(count, kept_end - long_block_.size()));
    input_.Skip(count);
    left -= count;
  }
  if (!EndsWellAt(0)) return kWrongLength;
  record.block = std::string_view(long_block_).substr(head_bytes);
  record.is_cut = true;
  return {};
}

}  // namespace nuthatch::archive
