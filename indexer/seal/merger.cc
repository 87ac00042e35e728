#include "indexer/seal/merger.h"

#include <algorithm>
#include <map>

#include "indexer/seal/merged_terms.h"
#include "indexer/seal/sealed_field.h"
#include "shard/lucene/doc_values_writer.h"
#include "shard/lucene/postings_cursor.h"
#include "shard/lucene/stored_chunk.h"
#include "shard/lucene/stored_fields_writer.h"
#include "shard/lucene/terms_writer.h"
#include "shard/segment_reader.h"

namespace nuthatch::indexer {
namespace {

using shard::DocId;
using shard::FieldInfo;
using shard::SegmentReader;

constexpr int32_t kDropped = -1;
constexpr uint64_t kMostUnreleasedBytes = 16 << 20;

class Merge {
 public:
  explicit Merge(std::span<const MergeSource> sources) {
    FieldNumbers numbers;
    for (const MergeSource& source : sources) {
      source.segment->files().VerifyChecksums();
      segments_.push_back(source.segment);
      std::vector<int32_t>& new_docs = new_docs_.emplace_back();
      for (const bool keep : source.keep) new_docs.push_back(keep ? size_++ : kDropped);
      for (const FieldInfo& field : source.segment->fields()) {
        const auto [merged, is_new] = fields_.try_emplace(field.name, field);
        if (is_new) merged->second.number = numbers.Assign(field.name);
        merged->second.index_options = std::max(merged->second.index_options, field.index_options);
      }
    }
  }

  void Write(const std::string& directory) {
    shard::NewSegment segment(directory, std::string(kNewSegmentName));
    shard::StoredFieldsWriter stored(segment);
    for (size_t i = 0; i < segments_.size(); ++i) CopyStored(*segments_[i], new_docs_[i], stored);
    stored.Finish();
    segment.set_max_doc(size_);

    std::vector<SealedField> sealed;
    sealed.reserve(fields_.size());
    for (const auto& entry : fields_) {
      const FieldInfo& field = entry.second;
      sealed.push_back({field, MergeNorms(field), [&](shard::TermsWriter& out) { CopyTerms(field, out); },
                        [this](const FieldInfo& info, shard::DocValuesWriter& out) {
                          info.has_keywords() ? CopyKeywords(info, out) : CopyNumbers(info, out);
                        }});
    }
    SealFields(std::move(sealed), segment);
    ReleaseSources();
  }

 private:
  void ReleaseSources() const {
    for (const SegmentReader* source : segments_) source->files().ReleasePages();
    unreleased_bytes_ = 0;
  }

  // Keeps the sources' mapped pages from piling up.
  void NoteRead(uint64_t about_bytes) const {
    if ((unreleased_bytes_ += about_bytes) > kMostUnreleasedBytes) ReleaseSources();
  }

  void CopyStored(const SegmentReader& source, const std::vector<int32_t>& new_docs,
                  shard::StoredFieldsWriter& out) const {
    const bool same_numbers = std::all_of(source.fields().begin(), source.fields().end(), [&](const auto& f) {
      return fields_.at(f.name).number == f.number;
    });
    const uint64_t bytes_per_doc = source.files().SizeInBytes() / source.max_doc();
    for (DocId doc = 0; doc < source.max_doc();) {
      const std::shared_ptr<shard::StoredChunk> chunk = source.stored_fields().ChunkOf(doc);
      const DocId end = doc + chunk->doc_count();
      NoteRead(bytes_per_doc * chunk->doc_count());
      const bool whole = std::count(new_docs.begin() + doc, new_docs.begin() + end, kDropped) == 0;
      // A segment's last chunk is a short one, and packs better with what follows.
      if (same_numbers && whole && end < source.max_doc() && out.CopyChunk(*chunk)) doc = end;
      for (; doc < end; ++doc) {
        if (new_docs[doc] == kDropped) continue;
        shard::StoredDocument document(chunk, doc, source.fields());
        for (const shard::StoredValue& value : document.values()) {
          out.Add(fields_.at(value.field->name).number, value.type, document.Read(value));
        }
        out.FinishDocument();
      }
    }
  }

  std::vector<uint8_t> MergeNorms(const FieldInfo& field) const {
    std::vector<uint8_t> merged(field.has_norms() ? size_ : 0);
    for (size_t i = 0; i < segments_.size(); ++i) {
      const std::span<const uint8_t> norms = segments_[i]->Norms(field.name);
      for (DocId doc = 0; doc < norms.size(); ++doc) {
        if (new_docs_[i][doc] != kDropped) merged[new_docs_[i][doc]] = norms[doc];
      }
    }
    return merged;
  }

  void CopyTerms(const FieldInfo& field, shard::TermsWriter& out) const {
    ForEachMergedTerm(segments_, field.name, [&](std::string_view term, std::span<const TermSource> sources) {
      for (const TermSource& source : sources) {
        const std::vector<int32_t>& new_docs = new_docs_[source.segment];
        NoteRead(2 * std::max<int64_t>(source.info->total_term_freq, source.info->doc_freq) + term.size());
        shard::PostingsCursor postings(*source.field, *source.info);
        for (int32_t doc = postings.Next(); doc != shard::kNoMoreDocs; doc = postings.Next()) {
          if (new_docs[doc] == kDropped) continue;
          if (field.has_positions()) {
            out.AddDocument(new_docs[doc], postings.Freq(), postings.Positions().data());
          } else {
            out.AddDocument(new_docs[doc], 1, nullptr);
          }
        }
      }
      out.FinishTerm(term);
    });
  }

  void CopyNumbers(const FieldInfo& field, shard::DocValuesWriter& out) const {
    std::vector<shard::DocValue> values;
    for (size_t i = 0; i < segments_.size(); ++i) {
      const shard::NumericColumn* column = segments_[i]->Numbers(field.name);
      for (DocId doc = 0; column != nullptr && doc < new_docs_[i].size(); ++doc) {
        if (new_docs_[i][doc] == kDropped) continue;
        const shard::NumericColumn::Range range = column->ValuesOf(doc);
        for (uint64_t index = range.begin; index < range.end; ++index) {
          values.push_back({static_cast<DocId>(new_docs_[i][doc]), column->ValueAt(index)});
        }
      }
    }
    out.AddNumbers(field, values);
  }

  // A keyword field's terms are its column's values, so the merged terms give the merged dictionary.
  void CopyKeywords(const FieldInfo& field, shard::DocValuesWriter& out) const {
    std::vector<std::string> dictionary;
    std::vector<shard::DocValue> values;
    ForEachMergedTerm(segments_, field.name, [&](std::string_view term, std::span<const TermSource> sources) {
      const size_t values_before = values.size();
      for (const TermSource& source : sources) {
        shard::PostingsCursor postings(*source.field, *source.info);
        for (int32_t doc = postings.Next(); doc != shard::kNoMoreDocs; doc = postings.Next()) {
          const int32_t new_doc = new_docs_[source.segment][doc];
          if (new_doc != kDropped) values.push_back({static_cast<DocId>(new_doc), std::ssize(dictionary)});
        }
      }
      if (values.size() > values_before) dictionary.emplace_back(term);
    });
    std::sort(values.begin(), values.end());
    out.AddKeywords(field, values, std::vector<std::string_view>(dictionary.begin(), dictionary.end()));
  }

  std::vector<const SegmentReader*> segments_;
  std::vector<std::vector<int32_t>> new_docs_;
  std::map<std::string, FieldInfo> fields_;
  int32_t size_ = 0;
  mutable uint64_t unreleased_bytes_ = 0;
};

}  // namespace

void MergeSegments(std::span<const MergeSource> sources, const std::string& directory) {
  Merge(sources).Write(directory);
}

}  // namespace nuthatch::indexer
