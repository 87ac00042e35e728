// After the header and zeros up to a multiple of four bytes come a float link score for each document of the
// shard, then a DocState byte for each.

#include "shard/ledger.h"

#include <algorithm>
#include <cfloat>

#include "base/directory.h"
#include "base/file.h"

namespace nuthatch::shard {
namespace {

constexpr FileFormat kLedgerFormat{"", "NuthatchLedger", 0, true};

}  // namespace

float LinkScoreOf(double score) {
  return score > 0 ? static_cast<float>(std::min<double>(score, FLT_MAX)) : 0;
}

std::string Ledger::FileName(uint64_t commit) { return "ledger_" + Base36(commit); }

void Ledger::Write(const std::string& side_directory, uint64_t commit,
                   std::span<const SegmentLedger> segments) {
  IndexOutput output(JoinPath(side_directory, FileName(commit)), kLedgerFormat, {}, Base36(commit));
  while (output.position() % sizeof(float) != 0) output.WriteByte(0);
  for (const SegmentLedger& segment : segments) {
    output.WriteBytes(segment.link_scores.data(), segment.link_scores.size_bytes());
  }
  for (const SegmentLedger& segment : segments)
    output.WriteBytes(segment.states.data(), segment.states.size());
  output.Finish();
}

Ledger::Ledger(const std::string& side_directory, uint64_t commit, std::span<const uint32_t> max_docs) {
  const std::string path = JoinPath(side_directory, FileName(commit));
  file_ = std::make_unique<MappedFile>(path);
  DataInput input = OpenCodecFile({file_->Bytes(), path.c_str()}, kLedgerFormat, {}, Base36(commit));
  input.Skip(-input.position() % sizeof(float));
  for (const uint32_t max_doc : max_docs) {
    segments_.push_back({{reinterpret_cast<const float*>(input.Take(max_doc * sizeof(float))), max_doc}});
  }
  for (SegmentLedger& segment : segments_) {
    const size_t max_doc = segment.link_scores.size();
    segment.states = {reinterpret_cast<const DocState*>(input.Take(max_doc)), max_doc};
  }
  if (input.remaining() != 0) input.Fail("the file describes other segments");
}

Ledger::~Ledger() = default;

}  // namespace nuthatch::shard
