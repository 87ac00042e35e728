#include "base/hdfs/operations.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <charconv>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "base/hdfs/client.h"
#include "base/hdfs/endpoint.h"
#include "base/hdfs/http.h"
#include "base/hdfs/lease.h"

namespace nuthatch::hdfs {
namespace {

constexpr std::string_view kSwapPrefix = ".nuthatch-swap-";
constexpr double kSecondsForAnExchange = 5;

// WebHDFS applies no umask, so the client must. One in letters counts as the strictest.
std::string PermissionOf(unsigned all) {
  const std::string text = HadoopSettings().String("fs.permissions.umask-mode", "022");
  unsigned umask = 077;
  std::from_chars(text.data(), text.data() + text.size(), umask, 8);
  return fmt::format("&permission={:o}", all & ~umask);
}

std::optional<FileFacts> StatusOf(const std::string& path) {
  const Answer answer = Ask({"GET", path, "op=GETFILESTATUS"});
  // HDFS takes a path through a file for a matter of access.
  if (answer.IsMissing() || answer.message.contains("is not a directory")) return std::nullopt;
  const boost::json::value status = boost::json::parse(answer.Require("examine", path).body).at("FileStatus");
  const bool is_directory = status.at("type") == "DIRECTORY";
  return FileFacts{is_directory, !is_directory, status.at("length").to_number<uint64_t>(),
                   status.at("modificationTime").to_number<int64_t>() * 1'000'000,
                   status.at("fileId").to_number<uint64_t>()};
}

// Without the option, a rename to a directory would move the source into it.
Answer AskToRename(const std::string& from, const std::string& to) {
  if (!IsRemote(from) || !IsRemote(to) || &Location::Of(from).endpoint != &Location::Of(to).endpoint)
    throw Error(fmt::format("cannot rename {} to {}: they are on different file systems", from, to));
  return Ask({"PUT", from,
              "op=RENAME&renameoptions=OVERWRITE&destination=" + PercentEncoded(Location::Of(to).path)});
}

// Holds `next`, and `previous` from the moment that the target is gone.
std::string SwapDirectoryOf(const std::string& target) {
  return JoinPath(ParentPath(target), std::string(kSwapPrefix) + BaseName(target));
}

void FinishExchange(const std::string& target) {
  const std::string swap = SwapDirectoryOf(target);
  if (!StatusOf(JoinPath(swap, "previous"))) return;
  const Answer answer = AskToRename(JoinPath(swap, "next"), target);
  if (answer.exception.empty() || answer.IsMissing()) return;
  // A user who may only read must leave it to the writer.
  for (const Stopwatch waited; !StatusOf(target);
       std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    if (waited.Seconds() < kSecondsForAnExchange) continue;
    throw Error(
        fmt::format("a command was killed while it replaced {}, and any command of its owner's that reads it "
                    "will finish that: {}",
                    target, answer.message));
  }
}

}  // namespace

std::optional<FileFacts> Examine(const std::string& path) {
  if (std::optional<FileFacts> facts = StatusOf(path)) return facts;
  FinishExchange(path);
  return StatusOf(path);  // The exchange may also have ended just before.
}

std::vector<std::string> List(const std::string& path) {
  std::vector<std::string> names;
  const boost::json::value listing =
      boost::json::parse(Ask({"GET", path, "op=LISTSTATUS"}).Require("list", path).body);
  for (const boost::json::value& entry : listing.at("FileStatuses").at("FileStatus").as_array()) {
    std::string name(entry.at("pathSuffix").as_string());
    if (name.empty()) throw Error(fmt::format("cannot list {}: Not a directory", path));
    if (name.starts_with(kSwapPrefix) && Examine(JoinPath(path, name.substr(kSwapPrefix.size()))))
      name.erase(0, kSwapPrefix.size());
    if (!name.starts_with(kOwnPrefix)) names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void CreateDirectories(const std::string& path) {
  Ask({"PUT", path, "op=MKDIRS" + PermissionOf(0777)}).Require("create", path);
}

void RemoveAll(const std::string& path) {
  Lease::RequireAll();
  Ask({"DELETE", path, "op=DELETE&recursive=true"}).Require("remove", path);
}

void RemoveIfEmpty(const std::string& path) { Ask({"DELETE", path, "op=DELETE&recursive=false"}); }

bool RenameUnlessTaken(const std::string& from, const std::string& to) {
  Lease::RequireAll();
  const Answer answer = AskToRename(from, to);
  if (answer.was_repeated && answer.IsMissing() && StatusOf(to)) return true;
  if (answer.message.contains("destination directory is not empty")) return false;
  answer.Require("rename", from + " to " + to);
  return true;
}

void Exchange(const std::string& from, const std::string& target) {
  const std::string swap = SwapDirectoryOf(target);
  RemoveAll(swap);
  CreateDirectories(swap);
  Rename(from, JoinPath(swap, "next"));
  Rename(target, JoinPath(swap, "previous"));
  FinishExchange(target);
  Rename(JoinPath(swap, "previous"), from);
  RemoveAll(swap);
}

void Upload(int file, uint64_t bytes, const std::string& path) {
  Lease::RequireAll();
  Ask({.method = "PUT",
       .path = path,
       .query = "op=CREATE&overwrite=true" + PermissionOf(0666),
       .upload = file,
       .upload_bytes = bytes})
      .Require("write", path);
}

}  // namespace nuthatch::hdfs
