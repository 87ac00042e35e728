// A shard's files, read as a search or a merge reads them.

#include "base/bytes.h"
#include "base/directory.h"
#include "segment/hadoop/codec.h"
#include "shard/analysis/stem_table.h"
#include "shard/lucene/postings_cursor.h"
#include "shard/lucene/terms_reader.h"
#include "shard/shard_reader.h"
#include "tests/fuzz/targets/targets.h"

namespace nuthatch::fuzz {
namespace {

// A few bytes can claim billions of documents, which is no fault.
constexpr uint32_t kMostVisits = 300;

// Otherwise no change would get past a small file's checksum.
std::string WithTrueChecksum(std::string_view file) {
  if (file.size() < shard::kFooterSize) return std::string(file);
  std::string bytes(file.substr(0, file.size() - 8));
  AppendBigEndian<uint64_t>(bytes, Crc32(bytes));
  return bytes;
}

void ReadPostings(const shard::SegmentReader& segment, const shard::FieldTerms& field,
                  const shard::TermInfo& term) {
  shard::PostingsCursor postings(field, term);
  const std::span<const uint8_t> norms = segment.Norms(field.info().name);
  int32_t doc = postings.Next();
  for (uint32_t visits = 0; doc != shard::kNoMoreDocs && visits < kMostVisits; ++visits) {
    Require(doc >= 0 && static_cast<uint32_t>(doc) < segment.max_doc(), "a posting is within its segment");
    Require(norms.empty() || norms.size() == segment.max_doc(), "each document has a norm");
    segment.live_docs().IsLive(doc);
    if (field.has_positions()) postings.Positions();
    doc = visits % 2 == 0 ? postings.Next() : postings.Advance(doc + 1 + static_cast<int32_t>(visits * 9));
  }
}

void ReadTerms(const shard::SegmentReader& segment, const shard::FieldTerms& field) {
  shard::TermsCursor terms(field);
  std::vector<std::string> forms;
  for (uint32_t visits = 0; visits < kMostVisits && terms.Next(); ++visits) {
    if (visits % 16 != 0 && terms.info().doc_freq < 8) continue;
    ReadPostings(segment, field, terms.info());
    field.Find(terms.term());
    shard::TermsCursor(field).SeekCeiling(terms.term());
    if (segment.stems() != nullptr) segment.stems()->AppendForms(terms.term(), forms);
  }
}

void ReadDocument(const shard::SegmentReader& segment, shard::DocId doc) {
  shard::StoredDocument stored = segment.Document(doc);
  for (const shard::StoredValue& value : stored.values()) stored.Read(value);
  for (const shard::FieldInfo& field : segment.fields()) {
    if (const shard::NumericColumn* numbers = segment.Numbers(field.name)) numbers->Get(doc);
    const shard::KeywordColumn* keywords = segment.Keywords(field.name);
    if (keywords == nullptr) continue;
    if (const auto ordinal = keywords->ordinals.Get(doc)) {
      keywords->dictionary.Find(keywords->dictionary.At(*ordinal));
    }
  }
}

}  // namespace

// The files of one shard and of its side directory, and a manifest that names the commit.
void FuzzShard(std::string_view bytes) {
  auto files = UnpackFiles(bytes);
  const shard::Manifest manifest = shard::ParseManifest(files["manifest.json"], "manifest.json");
  if (manifest.shards.empty()) return;
  const ScratchDirectory index(ParentPath(ScratchFile("index/manifest.json", "")));
  for (const auto& [name, file] : files) {
    const bool is_side = name.ends_with(".stems") || name.starts_with("ledger");
    ScratchFile((is_side ? "index/shard.side/" : "index/shard/") + name, WithTrueChecksum(file));
  }
  const shard::ShardReader reader(JoinPath(index.Path(), "shard"), manifest.shards[0], {});
  for (const auto& segment : reader.segments()) {
    for (const shard::FieldInfo& field : segment->fields()) {
      if (const shard::FieldTerms* terms = segment->terms().Field(field.name)) ReadTerms(*segment, *terms);
    }
    const uint32_t step = segment->max_doc() / 3 + 1;
    for (shard::DocId doc = 0; doc < segment->max_doc(); doc += step) ReadDocument(*segment, doc);
  }
}

}  // namespace nuthatch::fuzz
