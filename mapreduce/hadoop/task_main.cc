// Records are sorted and merged here, and cross Hadoop's shuffle as large pieces of sorted runs, one run for
// each map task and partition. So Java moves bytes, and never handles a single record.

#include "mapreduce/hadoop/task_main.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "base/clock.h"
#include "base/directory.h"
#include "base/hdfs/endpoint.h"
#include "base/message_watch.h"
#include "mapreduce/embedded_runner.h"
#include "mapreduce/groups.h"
#include "mapreduce/hadoop/description.h"
#include "mapreduce/hadoop/frames.h"
#include "mapreduce/recipe.h"
#include "mapreduce/tasks.h"

namespace nuthatch::hadoop {
namespace {

constexpr size_t kPieceBytes = 1 << 20;
constexpr size_t kPieceKeyBytes = 12;  // The partition, the map task and the piece's number.
constexpr size_t kMostMessages = 100;
constexpr int64_t kMicrosBetweenNews = 1'000'000;

class Task {
 public:
  explicit Task(int shim) : shim_(shim), description_(Unpack<JobDescription>(ReadFile(".job"))) {
    for (const auto& [path, bytes] : description_.files) {
      CreateDirectories(ParentPath(path));
      WriteFile(path, bytes);
    }
    hdfs::UseSettings(Config::Deserialize(description_.hadoop_settings));
    if (Exists(kAuthoritiesFile)) setenv("CURL_CA_BUNDLE", AbsolutePath(kAuthoritiesFile).c_str(), 1);
    for (const std::string& directory : {output_, scratch_}) CreateDirectories(directory);
    job_ = {.name = description_.name, .partitions = description_.partitions, .recipe = description_.recipe};
    for (const auto& [kind, path, java_class] : description_.inputs)
      job_.inputs.push_back({kind, path, java_class});
    TaskDefiner::Follow(job_);
  }

  void Map(size_t number) {
    const JobPlan& plan = description_.plan;
    const size_t begin = description_.task_starts.at(number);
    const size_t end = description_.task_starts.at(number + 1);
    uint64_t total = 1;
    for (size_t i = begin; i < end; ++i) total += plan.splits[i].end - plan.splits[i].begin;

    const size_t memory = EmbeddedRunner::Options::From(Config::Deserialize(job_.recipe.config)).sort_bytes;
    Sorter sorter = MakeMapSorter(job_, plan, JoinPath(scratch_, ".spill"), memory);
    uint64_t done = 0;
    for (size_t i = begin; i < end; ++i) {
      Counters counters;  // A mapper may count on starting from none.
      RunMapTask(
          job_, plan, {plan.splits[i].input, counters, i, output_, scratch_}, sorter,
          [&](uint64_t bytes) { Tell('P', fmt::format("{}", static_cast<double>(done += bytes) / total)); });
      for (const auto& [name, value] : counters) counters_[name] += value;
    }
    sorter.Finish();
    for (size_t partition = 0; partition < job_.partitions; ++partition) {
      std::unique_ptr<RecordStream> records = Sorter::Open({&sorter}, partition);
      if (job_.combine && !plan.shuffles_sorted) records = Combine(job_, std::move(records));
      SendRun(*records, partition, number);
    }
  }

  void Reduce(size_t partition) {
    SpillFile received(JoinPath(scratch_, ".shuffled"));
    std::map<uint32_t, SpillFile::Run> runs;  // By map task.
    for (Frame frame = Receive(); frame.tag == 'B'; frame = Receive()) {
      const SpillFile::Run piece =
          received.AppendEncoded(std::string_view(frame.bytes).substr(kPieceKeyBytes));
      runs.try_emplace(LoadBigEndian<uint32_t>(&frame.bytes[4]), piece).first->second.end = piece.end;
    }
    received.Finish();
    std::vector<std::unique_ptr<RecordStream>> streams;
    streams.reserve(runs.size());
    for (const auto& [task, run] : runs) streams.push_back(received.Open(run));
    uint64_t done = 0;
    RunReduceTask(job_, description_.plan, {partition, counters_, output_, scratch_},
                  std::make_unique<MergedStream>(std::move(streams), MergedStream::Ties::kByValue),
                  [&](uint64_t keys) { Tell('S', fmt::format("{} keys", done += keys)); });
  }

  void Report(const std::string& name, std::vector<std::string> messages) {
    TaskReport report{counters_, std::move(messages), 0, 0};
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
      rusage used{};
      getrusage(who, &used);
      for (const timeval& time : {used.ru_utime, used.ru_stime})
        report.cpu_millis += time.tv_sec * 1000 + time.tv_usec / 1000;
    }
    report.peak_bytes = PeakBytes();
    const std::string reports = JoinPath(output_, kReportsDirectory);
    CreateDirectories(reports);
    WriteFile(JoinPath(reports, name), Pack(report));
    WriteFrame(shim_, 'C', fmt::format("{} native CPU time (ms)", report.cpu_millis));
    for (const auto& [counter, value] : counters_)
      WriteFrame(shim_, 'C', fmt::format("{} {}", value, counter));
  }

 private:
  // getrusage would give the peak of Java, which forked this process.
  static uint64_t PeakBytes() {
    const std::string status = ReadFile("/proc/self/status");
    const size_t field = status.find("VmHWM:");
    return field == std::string::npos ? 0 : std::stoull(status.substr(field + sizeof "VmHWM")) * 1024;
  }

  static Frame Receive() {
    std::optional<Frame> frame = ReadFrame(STDIN_FILENO);
    if (!frame) throw Error("Hadoop ended the task's input early");
    return std::move(*frame);
  }

  void Tell(char tag, const std::string& news) {
    if (SteadyMicros() < next_news_) return;
    next_news_ = SteadyMicros() + kMicrosBetweenNews;
    WriteFrame(shim_, tag, news);
  }

  void SendRun(RecordStream& records, size_t partition, size_t task) const {
    std::string unsent;
    size_t count = 0;
    const auto send = [&](size_t least) {
      size_t start = 0;
      for (; start + least <= unsent.size(); start += kPieceBytes) {
        std::string piece;
        for (const size_t number : {partition, task, count++})
          AppendBigEndian(piece, static_cast<uint32_t>(number));
        WriteFrame(shim_, 'B', piece.append(unsent, start, kPieceBytes));
      }
      unsent.erase(0, start);
    };
    SpillFile::EncodeRun(records, [&](std::string_view block) {
      unsent += block;
      send(kPieceBytes);
    });
    send(1);
  }

  int shim_;
  JobDescription description_;
  std::string output_ = AbsolutePath(".out");
  std::string scratch_ = AbsolutePath(".scratch");
  Job job_;
  Counters counters_;
  int64_t next_news_ = 0;
};

}  // namespace

int RunTask(bool is_map, size_t number) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Nothing that a job or a library prints may pass for a frame.
  const Descriptor shim(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::mutex mutex;
  std::vector<std::string> messages;
  const MessageWatch watch([&](std::string_view line, bool is_progress) {
    const std::lock_guard lock(mutex);
    if (is_progress) return WriteFrame(shim.Get(), 'S', line);
    if (messages.size() < kMostMessages) messages.emplace_back(line);
  });
  try {
    Task task(shim.Get());
    is_map ? task.Map(number) : task.Reduce(number);
    task.Report(fmt::format("{}-{:07}", is_map ? 'm' : 'r', number), messages);
    WriteFrame(shim.Get(), 'D', "");
    return 0;
  } catch (const std::bad_alloc&) {
    WriteFrame(shim.Get(), 'E', "out of memory");
  } catch (const std::exception& error) {
    WriteFrame(shim.Get(), 'E', error.what());
  }
  return 1;
}

}  // namespace nuthatch::hadoop
