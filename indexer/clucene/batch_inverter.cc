#include "indexer/clucene/batch_inverter.h"

#include <map>
#include <mutex>

#include "indexer/clucene/field_tokens.h"
#include "shard/lucene/norms.h"
#include "shard/lucene/terms_writer.h"

// It needs the headers that library.h includes.
#include <CLucene/store/RAMDirectory.h>

namespace nuthatch::indexer {
namespace {

namespace cl = lucene::document;

// More than any batch takes, so that CLucene makes one segment of it.
constexpr float kNeverFlushMegabytes = 1e6;

struct BatchField {
  explicit BatchField(size_t number) : field(std::to_wstring(number).c_str(), kTokensOnly) {
    field.setOmitNorms(true);
    field.setValue(&tokens);
  }

  FieldTokens tokens{FieldTokens::Spelling::kBytes};
  cl::Field field;
  std::vector<uint8_t> norms;
};

void CopyBatchTerms(lucene::index::IndexReader& reader, const std::wstring& field, shard::TermsWriter& out) {
  std::vector<uint32_t> positions;
  std::string term;
  for (FieldTermCursor cursor(reader, field); cursor.Valid(); cursor.Next()) {
    for (lucene::index::TermPositions& postings = cursor.Postings(); postings.next();) {
      const size_t freq = postings.freq();
      if (positions.size() < freq) positions.resize(freq);
      for (size_t i = 0; i < freq; ++i) positions[i] = postings.nextPosition();
      out.AddDocument(postings.doc(), freq, positions.data());
    }
    TermOfBytes(cursor.text(), term);
    out.FinishTerm(term);
  }
}

}  // namespace

struct BatchInverter::State {
  State() {
    writer->setRAMBufferSizeMB(kNeverFlushMegabytes);
    writer->setMaxFieldLength(INT32_MAX);
    writer->setUseCompoundFile(false);
    // Making a field takes a lock that all threads share, so they are kept from one document to the next.
    const_cast<cl::Document::FieldsType*>(document.getFields())->setDoDelete(false);
  }

  lucene::store::RAMDirectory directory;
  NoAnalyzer analyzer;
  std::map<std::string, BatchField, std::less<>> fields;
  std::vector<BatchField*> present;
  cl::Document document;
  uint32_t size = 0;
  Open<lucene::index::IndexWriter> writer{new lucene::index::IndexWriter(&directory, &analyzer, true)};
  Open<lucene::index::IndexReader> reader;
};

BatchInverter::BatchInverter()
    : state_(WithClucene("start a batch", [] {
        // The first writer makes CLucene's singletons, which it does not guard against other threads.
        static std::once_flag first;
        std::call_once(first, [] { State(); });
        return std::make_unique<State>();
      })) {}

BatchInverter::~BatchInverter() = default;

std::string_view BatchInverter::Add(const Document& document) {
  State& state = *state_;
  state.document.clear();
  state.present.clear();
  const BatchField* content = nullptr;
  for (const Value& value : document.values) {
    if (value.use != Use::kText) continue;
    BatchField& field = state.fields.try_emplace(value.field, state.fields.size()).first->second;
    if (!field.tokens.HasValues()) {
      state.present.push_back(&field);
      state.document.add(field.field);
    }
    field.tokens.AddValue(value.text);
    if (value.field == shard::kContentField) content = &field;
  }
  WithClucene("invert a document", [&] { state.writer->addDocument(&state.document); });
  for (BatchField* field : state.present) {
    field->norms.resize(state.size);
    field->norms.push_back(shard::LengthToNorm(field->tokens.length()));
  }
  ++state.size;
  return content == nullptr ? std::string_view() : content->tokens.marks();
}

std::vector<SealedField> BatchInverter::Finish() {
  State& state = *state_;
  WithClucene("invert a batch", [&] {
    state.writer->flush();
    state.writer.reset();
    state.reader.reset(lucene::index::IndexReader::open(&state.directory));
  });
  std::vector<SealedField> sealed;
  sealed.reserve(state.fields.size());
  for (auto& [name, field] : state.fields) {
    sealed.push_back(
        {{name}, std::move(field.norms), [&state, key = std::wstring(field.field.name())](auto& out) {
           WithClucene("seal a batch", [&] { CopyBatchTerms(*state.reader, key, out); });
         }});
  }
  return sealed;
}

}  // namespace nuthatch::indexer
