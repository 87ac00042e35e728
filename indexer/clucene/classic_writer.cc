#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "base/progress.h"
#include "indexer/clucene/disk_directory.h"
#include "indexer/clucene/field_tokens.h"
#include "indexer/indexer.h"
#include "shard/index_reader.h"
#include "shard/lucene/stored_chunk.h"

namespace nuthatch::indexer {
namespace {

namespace cl = lucene::document;

// Marks a directory as ours to replace. Lucene ignores it.
constexpr std::string_view kClassicMark = "nuthatch.classic";

// CLucene would end a text at U+0000.
std::wstring ClassicText(std::string_view text) {
  std::wstring units = ToCodeUnits(text);
  std::replace(units.begin(), units.end(), L'\0', L' ');
  return units;
}

void AddClassicDocument(shard::StoredDocument stored, const shard::Schema& schema,
                        lucene::index::IndexWriter& writer) {
  std::vector<std::string> texts;
  texts.reserve(stored.values().size());
  std::map<std::string_view, FieldTokens> tokens;
  cl::Document document;  // Owns its fields.
  for (const shard::StoredValue& value : stored.values()) {
    const auto kind = schema.find(value.field->name);
    if (kind == schema.end()) continue;
    const std::wstring name = ClassicText(kind->first);
    const std::string& text = texts.emplace_back(stored.Read(value));
    const bool analyzed = kind->second == shard::FieldKind::kText;
    document.add(
        *new cl::Field(name.c_str(), ClassicText(text).c_str(), analyzed ? kStoredOnly : kStoredTerm));
    if (!analyzed) continue;
    const auto [stream, is_first] = tokens.try_emplace(kind->first, FieldTokens::Spelling::kUtf16);
    stream->second.AddValue(text);
    if (!is_first) continue;
    auto* terms = new cl::Field(name.c_str(), kTokensOnly);
    terms->setValue(&stream->second);
    document.add(*terms);
  }
  writer.addDocument(&document);
}

void WriteClassic(const shard::IndexReader& index, DiskDirectory& directory) {
  NoAnalyzer analyzer;
  lucene::index::IndexWriter writer(&directory, &analyzer, true);
  writer.setMaxFieldLength(INT32_MAX);
  writer.setRAMBufferSizeMB(64);
  writer.setUseCompoundFile(false);
  Progress progress("index, saving the classic form", "documents", index.manifest().LiveDocuments());
  for (const auto& each : index.shards()) {
    for (const auto& segment : each->segments()) {
      std::shared_ptr<shard::StoredChunk> chunk;
      for (shard::DocId doc = 0; doc < segment->max_doc(); ++doc) {
        if (!segment->live_docs().IsLive(doc)) continue;
        if (!chunk || !chunk->Holds(doc)) chunk = segment->stored_fields().ChunkOf(doc);
        AddClassicDocument({chunk, doc, segment->fields()}, index.manifest().schema, writer);
        progress.Add(1);
      }
    }
  }
  writer.close();
}

std::string AbsoluteDirectory(const std::string& path) { return JoinPath(AbsolutePath(path), ""); }

}  // namespace

void CheckClassicTarget(const std::string& index, const std::string& directory) {
  if (IsRemote(directory))
    throw Error(fmt::format("-classic writes only to a local disk, not to {}", directory));
  const std::string outer = AbsoluteDirectory(directory);
  const std::string inner = AbsoluteDirectory(index);
  if (inner.starts_with(outer) || outer.starts_with(inner)) {
    throw Error(fmt::format("-classic {} must lie apart from the index, {}", directory, index));
  }
  if (Exists(directory) && !ListDirectory(directory).empty() && !Exists(JoinPath(directory, kClassicMark))) {
    throw Error(fmt::format("-classic would replace {}, which holds other files", directory));
  }
}

void SaveClassic(const std::string& index, const std::string& directory) {
  CheckClassicTarget(index, directory);
  CreateDirectories(directory);
  const DirectoryLock lock(directory);
  StagingDirectory staging(directory);
  WithClucene("write " + directory, [&] {
    DiskDirectory files(staging.Path());
    WriteClassic(shard::IndexReader(index, shard::Removals::Load(index)), files);
    files.RequireWhole();
  });
  WriteFile(JoinPath(staging.Path(), kClassicMark), "nutch index -classic replaces this directory.\n");
  staging.Publish();
}

}  // namespace nuthatch::indexer
