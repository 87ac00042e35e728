#include "shard/manifest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <memory>

#include "base/directory.h"
#include "base/error.h"
#include "base/file.h"

namespace nuthatch::shard {
namespace {

namespace json = boost::json;

constexpr int kManifestFormat = 1;

const json::value& Member(const json::value& object, std::string_view name) {
  const json::value* member = object.as_object().if_contains(name);
  if (member == nullptr) throw DecodeError(fmt::format("\"{}\" is missing", name));
  return *member;
}

uint64_t Count(const json::value& object, std::string_view name) {
  return Member(object, name).to_number<uint64_t>();
}

std::string HashText(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

std::string_view FileListName(bool is_side) { return is_side ? "side_files" : "files"; }

ShardEntry EntryFromJson(const json::value& shard) {
  ShardEntry entry{std::string(Member(shard, "name").as_string()), Count(shard, "commit"),
                   Count(shard, "ledger"), Count(shard, "documents")};
  for (const bool is_side : {false, true}) {
    const json::value* files = shard.as_object().if_contains(FileListName(is_side));
    if (files == nullptr) continue;
    for (const json::value& file : files->as_array()) {
      entry.files.push_back({std::string(Member(file, "name").as_string()), is_side, Count(file, "bytes"),
                             std::string(Member(file, "hash").as_string())});
    }
  }
  return entry;
}

json::object JsonOfEntry(const ShardEntry& entry, bool with_files) {
  json::object shard{{"name", entry.name},
                     {"commit", entry.commit},
                     {"ledger", entry.ledger},
                     {"documents", entry.live_documents}};
  if (!with_files) return shard;
  for (const bool is_side : {false, true}) {
    json::array& files = shard[FileListName(is_side)].emplace_array();
    for (const ShardFile& file : entry.files) {
      if (file.is_side != is_side) continue;
      files.push_back(json::object{{"name", file.name}, {"bytes", file.bytes}, {"hash", file.hash}});
    }
  }
  return shard;
}

std::string TextOfManifest(const Manifest& manifest, bool with_files) {
  json::object fields;
  for (const auto& [name, kind] : manifest.schema) fields[name] = KindName(kind);
  json::array shards;
  for (const ShardEntry& entry : manifest.shards) shards.push_back(JsonOfEntry(entry, with_files));
  const json::object root{{"format", kManifestFormat},
                          {"generation", manifest.generation},
                          {"analyzer", manifest.analyzer},
                          {"fields", std::move(fields)},
                          {"shards", std::move(shards)}};
  return json::serialize(root) + "\n";
}

Manifest ManifestFromJson(const json::value& root) {
  if (const uint64_t format = Count(root, "format"); format != kManifestFormat) {
    throw DecodeError(
        fmt::format("it has format {}, and this release reads format {}", format, kManifestFormat));
  }
  Manifest manifest{Count(root, "generation"), Member(root, "analyzer").to_number<int>()};
  for (const auto& field : Member(root, "fields").as_object()) {
    const std::optional<FieldKind> kind = KindNamed(field.value().as_string());
    if (!kind) throw DecodeError(fmt::format("field \"{}\" is of an unknown kind", std::string(field.key())));
    manifest.schema.emplace(field.key(), *kind);
  }
  for (const json::value& shard : Member(root, "shards").as_array()) {
    ShardEntry entry = EntryFromJson(shard);
    if (entry.name != ShardName(manifest.shards.size())) throw DecodeError("the shards are misnamed");
    manifest.shards.push_back(std::move(entry));
  }
  if (manifest.shards.empty()) throw DecodeError("it lists no shards");
  return manifest;
}

template <typename Record>
Record ParseRecord(std::string_view text, const std::string& source,
                   Record (*from_json)(const json::value&)) {
  try {
    json::error_code error;
    const json::value root = json::parse(text, error);
    if (error) throw DecodeError("it is not JSON: " + error.message());
    return from_json(root);
  } catch (const DecodeError& error) {
    throw Error(fmt::format("cannot read {}: {}", source, error.what()));
  } catch (const std::exception&) {
    throw Error(fmt::format("cannot read {}: a value is of the wrong type", source));
  }
}

}  // namespace

std::string ContentHash(std::string_view bytes) { return HashText(XXH3_128bits(bytes.data(), bytes.size())); }

ShardFile DescribeFile(const std::string& path, bool is_side) {
  const InputFile file(path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::string piece(std::min<uint64_t>(file.Size(), IsRemote(path) ? 16 << 20 : 256 << 10), '\0');
  for (uint64_t offset = 0; offset < file.Size(); offset += piece.size()) {
    XXH3_128bits_update(state.get(), piece.data(), file.Read(offset, piece.data(), piece.size()));
  }
  return {BaseName(path), is_side, file.Size(), HashText(XXH3_128bits_digest(state.get()))};
}

uint64_t Manifest::Bytes() const {
  uint64_t bytes = 0;
  for (const ShardEntry& shard : shards) {
    for (const ShardFile& file : shard.files) bytes += file.bytes;
  }
  return bytes;
}

uint64_t Manifest::LiveDocuments() const {
  uint64_t count = 0;
  for (const ShardEntry& shard : shards) count += shard.live_documents;
  return count;
}

bool HasManifest(const std::string& index) { return Exists(JoinPath(index, kManifestFile)); }

Manifest ReadManifest(const std::string& index) {
  const std::string path = JoinPath(index, kManifestFile);
  return ParseManifest(ReadFile(path), path);
}

Manifest ParseManifest(std::string_view text, const std::string& source) {
  return ParseRecord(text, source, ManifestFromJson);
}

void WriteManifest(const std::string& index, const Manifest& manifest) {
  ReplaceFile(JoinPath(index, kManifestFile), TextOfManifest(manifest, true));
}

std::string ManifestText(const Manifest& manifest) { return TextOfManifest(manifest, false); }

std::string ShardEntryText(const ShardEntry& entry) { return json::serialize(JsonOfEntry(entry, true)); }

ShardEntry ParseShardEntry(std::string_view text, const std::string& source) {
  return ParseRecord(text, source, EntryFromJson);
}

std::string ShardName(size_t number) { return fmt::format("shard-{}", number); }

std::string SideDirectory(const std::string& shard_directory) { return shard_directory + ".side"; }

}  // namespace nuthatch::shard
