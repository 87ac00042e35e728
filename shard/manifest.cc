#include "shard/manifest.h"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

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
    const std::string name(Member(shard, "name").as_string());
    if (name != ShardName(manifest.shards.size())) throw DecodeError("the shards are misnamed");
    manifest.shards.push_back(
        {name, Count(shard, "commit"), Count(shard, "ledger"), Count(shard, "documents")});
  }
  if (manifest.shards.empty()) throw DecodeError("it lists no shards");
  return manifest;
}

}  // namespace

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
  try {
    json::error_code error;
    const json::value root = json::parse(text, error);
    if (error) throw DecodeError("it is not JSON: " + error.message());
    return ManifestFromJson(root);
  } catch (const DecodeError& error) {
    throw Error(fmt::format("cannot read {}: {}", source, error.what()));
  } catch (const std::exception&) {
    throw Error(fmt::format("cannot read {}: a value is of the wrong type", source));
  }
}

void WriteManifest(const std::string& index, const Manifest& manifest) {
  ReplaceFile(JoinPath(index, kManifestFile), ManifestText(manifest));
}

std::string ManifestText(const Manifest& manifest) {
  json::object fields;
  for (const auto& [name, kind] : manifest.schema) fields[name] = KindName(kind);
  json::array shards;
  for (const ShardEntry& shard : manifest.shards) {
    shards.push_back(json::object{{"name", shard.name},
                                  {"commit", shard.commit},
                                  {"ledger", shard.ledger},
                                  {"documents", shard.live_documents}});
  }
  const json::object root{{"format", kManifestFormat},
                          {"generation", manifest.generation},
                          {"analyzer", manifest.analyzer},
                          {"fields", std::move(fields)},
                          {"shards", std::move(shards)}};
  return json::serialize(root) + "\n";
}

std::string ShardName(size_t number) { return fmt::format("shard-{}", number); }

std::string SideDirectory(const std::string& shard_directory) { return shard_directory + ".side"; }

}  // namespace nuthatch::shard
