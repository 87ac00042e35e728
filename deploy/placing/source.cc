#include "deploy/placing/source.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/directory.h"
#include "base/error.h"
#include "base/parallel.h"
#include "rpc/client/search_wire.h"
#include "rpc/node/file_pool.h"
#include "shard/index_reader.h"

namespace nuthatch::deploy {
namespace {

constexpr std::chrono::seconds kPeerTime{15};

std::vector<rpc::ReleaseFile> FilesOfShard(const shard::ShardReader& reader, const shard::ShardEntry& entry) {
  std::vector<rpc::ReleaseFile> files{{shard::CommitFileName(entry.commit)}};
  if (entry.ledger != 0) files.push_back({shard::Ledger::FileName(entry.ledger), true});
  std::set<std::string, std::less<>> segments;
  for (const shard::SegmentCommit& commit : reader.commit().segments) {
    segments.insert(commit.name);
    if (commit.deletes_generation != 0)
      files.push_back({shard::LiveDocs::FileName(commit.name, commit.deletes_generation)});
  }
  for (const auto& segment : reader.segments()) {
    for (const std::string& name : segment->info().files) files.push_back({name});
  }
  const std::string side = shard::SideDirectory(reader.directory());
  for (const std::string& name : IsDirectory(side) ? ListDirectory(side) : std::vector<std::string>()) {
    if (segments.contains(shard::SegmentOfFile(name))) files.push_back({name, true});
  }
  return files;
}

Source SourceOnDisk(const std::string& path) {
  const shard::IndexReader index(path);
  if (!shard::HasManifest(ParentPath(index.shards()[0]->directory())) ||
      index.manifest().shards[0].name != shard::ShardName(0)) {
    throw Error(fmt::format(
        "{} is a bare Lucene directory; deploy an index that nutch index or nutch crawl made", path));
  }
  Source source{{shard::ManifestText(index.manifest())}};
  const auto mappings =
      std::make_shared<std::vector<std::map<std::string, MappedFile>>>(index.shards().size());
  for (size_t number = 0; number < index.shards().size(); ++number) {
    const shard::ShardReader& reader = *index.shards()[number];
    for (const rpc::ReleaseFile& file :
         source.release.shards.emplace_back(FilesOfShard(reader, index.manifest().shards[number]))) {
      const std::string directory =
          file.is_side ? shard::SideDirectory(reader.directory()) : reader.directory();
      (*mappings)[number].emplace(file.name, JoinPath(directory, file.name));
    }
  }
  ParallelFor(index.shards().size(), [&](size_t number) {
    for (const auto& segment : index.shards()[number]->segments()) segment->VerifyChecksums();
    for (rpc::ReleaseFile& file : source.release.shards[number]) {
      const MappedFile& mapping = (*mappings)[number].at(file.name);
      file.bytes = mapping.Bytes().size();
      file.hash = shard::ContentHash(mapping.Bytes());
      mapping.ReleasePages();
    }
  });
  source.read = [mappings](rpc::NodeLinks&, uint32_t shard, const rpc::ReleaseFile& file, uint64_t offset,
                           size_t) {
    return std::string((*mappings)[shard].at(file.name).Bytes().substr(offset, rpc::FilePool::kPieceBytes));
  };
  return source;
}

Source SourceOnHdfs(const std::string& path) {
  RequireDirectory(path, "index");
  const std::string index = shard::HasManifest(path) ? path : JoinPath(path, "index");
  if (!shard::HasManifest(index))
    throw Error(fmt::format("no index at {}; make one with nutch crawl or nutch index", path));
  const shard::Manifest manifest = shard::ReadManifest(index);
  Source source{.release = {shard::ManifestText(manifest)}, .origin = AbsolutePath(index)};
  for (const shard::ShardEntry& entry : manifest.shards) {
    if (entry.files.empty()) {
      throw Error(fmt::format(
          "an earlier release wrote {}, and listed no checksums in its manifest; run nutch index on it once "
          "more, or deploy a copy on this machine",
          index));
    }
    std::vector<rpc::ReleaseFile>& files = source.release.shards.emplace_back();
    for (const auto& [name, is_side, bytes, hash] : entry.files)
      files.push_back({name, is_side, bytes, hash});
  }
  source.release.Validate();
  return source;
}

}  // namespace

Source SourceOfIndex(const std::string& path) {
  return IsRemote(path) ? SourceOnHdfs(path) : SourceOnDisk(path);
}

Source SourceOnNodes(rpc::NodeLinks& links, const std::string& release_id,
                     std::vector<rpc::NodeReport> nodes) {
  // Tries `call` on each node that holds the shard, or any shard of the release.
  const auto ask_holders = [release_id, nodes = std::move(nodes)](std::optional<uint32_t> shard, size_t turn,
                                                                  const auto& call) {
    std::string problem = "no node that is up holds it";
    for (size_t i = 0; i < nodes.size(); ++i) {
      const rpc::NodeReport& node = nodes[(i + turn) % nodes.size()];
      if (!node.status || (shard && !node.status->Holds(release_id, *shard))) continue;
      try {
        return call(node.address);
      } catch (const kj::Exception& error) {
        if (shard) problem = node.address + ": " + rpc::CauseOf(error);
      }
    }
    throw Error(fmt::format("cannot read {} from the nodes: {}",
                            shard ? shard::ShardName(*shard) : "that generation", problem));
  };

  const std::string json = ask_holders(std::nullopt, 0, [&](const std::string& address) {
    auto request = links.Node(address).releaseRequest();
    request.setId(release_id);
    return rpc::StringOf(links.Wait(kPeerTime, request.send()).getRelease());
  });
  Source source{rpc::FromJson<rpc::Release>(json, "a node's release")};
  source.release.Validate();
  source.read = [ask_holders](rpc::NodeLinks& own, uint32_t shard, const rpc::ReleaseFile& file,
                              uint64_t offset, size_t attempt) {
    return ask_holders(shard, shard + attempt, [&](const std::string& address) {
      auto request = own.Node(address).readRequest();
      request.setHash(file.hash);
      request.setOffset(offset);
      const auto response = own.Wait(kPeerTime, request.send());
      const auto bytes = response.getBytes().asChars();
      if (bytes.size() == 0 && offset < file.bytes) {
        kj::throwFatalException(rpc::MakeException(kj::Exception::Type::FAILED, file.name + " is cut short"));
      }
      return std::string(bytes.begin(), bytes.size());
    });
  };
  return source;
}

}  // namespace nuthatch::deploy
