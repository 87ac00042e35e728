#include "mapreduce/hadoop/submitter.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/strings.h"
#include "mapreduce/hadoop/bundle.h"

namespace nuthatch::hadoop {
namespace {

constexpr std::pair<std::string_view, std::string_view> kShimFiles[] = {
#include <shim_files.inc>
};

constexpr size_t kLogTailBytes = 2000;

}  // namespace

Submitter::Submitter() {
  for (const auto& [name, text] : kShimFiles) WriteFile(Inside(name), text);
  const Bundle bundle = Bundle::OfThisProgram();
  build_ = bundle.key;
  CreateDirectories(Inside("program/lib"));
  Rename(Inside("run.sh"), Inside("program/run"));
  chmod(Inside("program/run").c_str(), S_IRWXU);
  for (const auto& [name, path] : bundle.files) Link(path, "program/" + name);

  std::signal(SIGPIPE, SIG_IGN);  // Java's end must be an error with a cause, not ours.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) ThrowSystemError("start", "Java");
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  process_.Start(R"(exec /bin/sh "$NUTHATCH_SHIM/launch.sh" "$NUTHATCH_SHIM")",
                 {far_end.Get(), far_end.Get(), log_.Get()},
                 {"NUTHATCH_SHIM=" + AbsolutePath(directory_.Path())});
}

Submitter::~Submitter() {
  if (!is_busy_) return;
  shutdown(socket_.Get(), SHUT_WR);  // It ends its job, and then itself.
  for (char ignored = 0; read(socket_.Get(), &ignored, 1) > 0;) continue;
}

void Submitter::Link(const std::string& file, std::string_view name) const {
  const std::string link = Inside(name);
  unlink(link.c_str());
  if (symlink(file.c_str(), link.c_str()) != 0) ThrowSystemError("link", link);
}

void Submitter::Fail() const {
  const off_t size = lseek(log_.Get(), 0, SEEK_END);
  std::string tail(std::min<size_t>(size, kLogTailBytes), '\0');
  const ssize_t got = pread(log_.Get(), tail.data(), tail.size(), size - static_cast<off_t>(tail.size()));
  tail.resize(std::max<ssize_t>(got, 0));
  throw Error(fmt::format("cannot run jobs on Hadoop: {}", tail.empty() ? "Java ended" : Trim(tail)));
}

Frame Submitter::Run(Request request, const std::function<void(const Frame&)>& hear) {
  // The Nth name is that of file-N in a task's directory. Hadoop itself would trip over some names.
  std::string links = ".job";
  WriteFile(Inside("file-0"), request.description);
  for (size_t i = 0; i < request.files.size(); ++i) {
    Link(AbsolutePath(request.files[i]), fmt::format("file-{}", i + 1));
    links += '/' + BaseName(request.files[i]);
  }
  request.properties["nuthatch.links"] = links;
  request.properties["nuthatch.build"] = build_;
  std::string properties;
  for (const auto& [name, value] : request.properties)
    properties += fmt::format("{1}{0}{2}{0}", '\0', name, value);

  is_busy_ = true;
  try {
    WriteFrame(socket_.Get(), 'J', properties);
    while (std::optional<Frame> frame = ReadFrame(socket_.Get())) {
      is_busy_ = frame->tag != 'D' && frame->tag != 'E';
      if (!is_busy_) return std::move(*frame);
      hear(*frame);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): Java's own words say more than a broken pipe.
  }
  Fail();
}

}  // namespace nuthatch::hadoop
