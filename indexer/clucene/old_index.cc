#include "indexer/clucene/old_index.h"

#include <fmt/core.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "indexer/clucene/library.h"
#include "shard/lucene/commit_point.h"
#include "shard/lucene/norms.h"
#include "shard/lucene/terms_writer.h"

namespace nuthatch::indexer {
namespace {

using lucene::index::IndexReader;

// A commit starts with its format: -1 to -4 up to Lucene 2.3, lower until 3.6, and after that a magic number.
constexpr int32_t kNewestOldFormat = -4;

void RequireOldFormat(const std::string& directory) {
  RequireDirectory(directory, "Lucene index");
  const std::optional<uint64_t> generation = shard::LatestCommit(directory);
  const std::string commit =
      JoinPath(directory, generation ? shard::CommitFileName(*generation) : "segments");
  if (!Exists(commit) || IsDirectory(commit)) {
    throw Error(fmt::format("no Lucene index at {}: it has no segments file", directory));
  }
  const std::string bytes = ReadFile(commit);
  const auto format = static_cast<int32_t>(shard::DataInput(bytes, commit.c_str()).ReadBigEndianInt());
  if (format < kNewestOldFormat || (generation && format >= 0)) {
    throw Error(fmt::format("{} is in a format newer than Lucene 2.3, the last that can be sealed", commit));
  }
}

}  // namespace

struct OldIndex::Reader {
  Open<IndexReader> index;
};

OldIndex::OldIndex(const std::string& directory)
    : action_("read the Lucene index in " + directory), reader_(std::make_unique<Reader>()) {
  RequireOldFormat(directory);
  WithClucene(action_, [&] { reader_->index.reset(IndexReader::open(directory.c_str())); });
  for (int32_t doc = 0; doc < reader_->index->maxDoc(); ++doc) {
    new_docs_.push_back(old_docs_.size());
    if (!reader_->index->isDeleted(doc)) old_docs_.push_back(doc);
  }
}

OldIndex::~OldIndex() = default;

std::vector<std::string> OldIndex::IndexedFields() const {
  StringArrayWithDeletor names;
  reader_->index->getFieldNames(IndexReader::INDEXED, names);
  std::vector<std::string> fields;
  for (const wchar_t* name : names) fields.push_back(FromCodeUnits(name));
  std::sort(fields.begin(), fields.end());
  fields.erase(std::unique(fields.begin(), fields.end()), fields.end());
  return fields;
}

std::vector<Value> OldIndex::StoredValues(shard::DocId doc) const {
  lucene::document::Document document;
  WithClucene(action_, [&] { reader_->index->document(old_docs_[doc], document); });
  std::vector<Value> values;
  for (lucene::document::Field* field : *document.getFields()) {
    Value& value = values.emplace_back(Value{FromCodeUnits(field->name()), Use::kStoredText});
    if (const auto* bytes = field->binaryValue()) {
      value.use = Use::kStoredBytes;
      value.text.assign(bytes->values, bytes->values + bytes->length);
    } else if (const wchar_t* text = field->stringValue()) {
      value.text = FromCodeUnits(text);
    }
  }
  return values;
}

// UTF-16 sorts a surrogate before U+E000 and UTF-8 after U+FFFF, so a term with one is held back until its
// turn. CLucene ends a term at U+0000, which makes it repeat or precede another; such a term is left out.
void OldIndex::ForEachTerm(
    const std::string& field,
    const std::function<void(std::string_view, const std::vector<uint32_t>&)>& visit) const {
  std::map<std::string, std::vector<uint32_t>> waiting;
  std::string last;
  const auto release_through = [&](const std::string* limit) {
    while (!waiting.empty() && (limit == nullptr || waiting.begin()->first <= *limit)) {
      auto term = waiting.extract(waiting.begin());
      if (term.key() <= last || term.key().size() > kMaxKeywordBytes) continue;
      visit(term.key(), term.mapped());
      last = std::move(term.key());
    }
  };
  WithClucene(action_, [&] {
    for (FieldTermCursor cursor(*reader_->index, ToCodeUnits(field)); cursor.Valid(); cursor.Next()) {
      std::vector<uint32_t> postings;
      for (lucene::index::TermPositions& old = cursor.Postings(); old.next();) {
        if (static_cast<size_t>(old.doc()) >= new_docs_.size() || old.freq() <= 0) {
          throw Error(fmt::format("cannot {}: the postings of field \"{}\" are damaged", action_, field));
        }
        postings.insert(postings.end(), {new_docs_[old.doc()], static_cast<uint32_t>(old.freq())});
        // A first token without an increment was put at -1.
        for (int32_t left = old.freq(); left > 0; --left) postings.push_back(std::max(old.nextPosition(), 0));
      }
      const std::wstring_view units = cursor.text();
      const std::string term = FromCodeUnits(units);
      waiting.emplace(term, std::move(postings));
      if (std::none_of(units.begin(), units.end(), [](wchar_t unit) { return U16_IS_SURROGATE(unit); })) {
        release_through(&term);
      }
    }
  });
  release_through(nullptr);
}

SealedField OldIndex::Seal(const std::string& field, std::string new_name) const {
  std::vector<uint32_t> lengths(size());
  ForEachTerm(field, [&](std::string_view, const std::vector<uint32_t>& postings) {
    ForEachPosting(postings, [&](uint32_t doc, auto positions) { lengths[doc] += positions.size(); });
  });
  SealedField sealed{{std::move(new_name)}};
  for (const uint32_t length : lengths) sealed.norms.push_back(shard::LengthToNorm(length));
  sealed.write_terms = [this, field](shard::TermsWriter& out) {
    ForEachTerm(field, [&](std::string_view term, const std::vector<uint32_t>& postings) {
      ForEachPosting(postings, [&](uint32_t doc, auto positions) {
        out.AddDocument(doc, positions.size(), positions.data());
      });
      out.FinishTerm(term);
    });
  };
  return sealed;
}

}  // namespace nuthatch::indexer
