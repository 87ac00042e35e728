#include "crawler/parse/worker_main.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>
#include <optional>

#include "base/file.h"
#include "crawler/db/page_state.h"
#include "crawler/parse/echoes.h"
#include "crawler/parse/parse_output.h"
#include "crawler/parse/worker_limits.h"
#include "crawler/parse/worker_protocol.h"
#include "crawler/robots/agent_names.h"
#include "crawler/sitemap/sitemap_parser.h"

namespace nuthatch {
namespace {

constexpr size_t kLargeStoredBytes = 256 << 10;

void PrepareWorkerProcess() {
  prctl(PR_SET_NAME, "nutch-parser");
  unsetenv("LD_PRELOAD");        // It is not for the user's commands.
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for the parent, whose exit ends this process.
  std::set_new_handler([] { _exit(kWorkerOutOfMemory); });
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // Ordinary pages reuse the heap; what a large one took goes straight back to the system.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

// Holds this process to the limits for as long as it exists.
class ScopedLimits {
 public:
  explicit ScopedLimits(const WorkerLimits& limits) {
    getrlimit(RLIMIT_DATA, &usual_);
// A sanitizer's shadow memory alone is past any cap.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const rlimit capped{std::min<rlim_t>(limits.memory_bytes, usual_.rlim_cur), usual_.rlim_max};
    setrlimit(RLIMIT_DATA, &capped);
#endif
    // The parent enforces the time limit. This ends a spinning worker whose parent was killed.
    if (limits.seconds > 0) SetCpuTimer(static_cast<time_t>(limits.seconds) + 2);
  }
  ScopedLimits(const ScopedLimits&) = delete;
  ScopedLimits& operator=(const ScopedLimits&) = delete;

  ~ScopedLimits() {
    setrlimit(RLIMIT_DATA, &usual_);
    SetCpuTimer(0);
  }

 private:
  static void SetCpuTimer(time_t seconds) {
    const itimerval timer{.it_value = {.tv_sec = seconds}};
    setitimer(ITIMER_PROF, &timer, nullptr);
  }

  rlimit usual_{};
};

template <typename Message>
std::optional<Message> ReceiveMessage() {
  std::string bytes;
  if (!ReceiveFrame(STDIN_FILENO, bytes)) return std::nullopt;
  return Decode<Message>(bytes);
}

class Worker {
 public:
  explicit Worker(Config config) : config_(std::move(config)), limits_(config_), output_options_(config_) {}

  // False once the parent has gone.
  bool ServeDocument() {
    const std::optional<WorkerRequest> request = ReceiveMessage<WorkerRequest>();
    std::optional<Content> content = request ? ReceiveMessage<Content>() : std::nullopt;
    if (!content) return false;
    if (request->starts_task) {
      scope_ = Scope::Load(request->task.segment, config_);
      parser_.emplace(config_, request->task.link_options);
      sitemap_parser_.emplace(config_, request->task.link_options);
    }
    for (const std::string& url : request->new_sites) scope_.AddSeed(url);
    if (!request->body_file.empty()) content->body = ReadFile(request->body_file);

    PageRecords records;
    if (request->task.store_content) records.AddContent(content->url, *content);
    std::string stored = records.TakeBytes();
    // A large document leaves before it is parsed, so that its copies never pile up.
    const bool is_large = stored.size() > kLargeStoredBytes;
    if (is_large && !SendFrames(STDIN_FILENO, {std::exchange(stored, {})})) return false;
    ParseReport report;
    if (request->task.parse) Parse(*content, request->failure, records, report);
    return is_large ? SendFrames(STDIN_FILENO, {records.TakeBytes(), Encode(report)})
                    : SendFrames(STDIN_FILENO, {stored, records.TakeBytes(), Encode(report)});
  }

 private:
  void Parse(Content& content, const std::string& failure, PageRecords& records, ParseReport& report) {
    std::optional<ScopedLimits> limited;
    if (failure.empty()) limited.emplace(limits_);
    ParsedDocument document = !failure.empty() ? DocumentParser::Fail(content, ParseStatus::Minor::kException,
                                                                      failure, report, AgentNames(config_))
                              : IsSitemap(content) ? sitemap_parser_->Parse(content, scope_, report)
                                                   : parser_->Parse(content, scope_, report);
    // An error page in a sitemap's place, or a map for people, gives links and no more.
    if (content.metadata.Get(kSitemapKey) == kNamedSitemap)
      document.data.parse_metadata.Set(kSitemapKey, "true");
    if (content.metadata.Get(kImportedKey).empty() && document.data.parse_metadata.Get(kSitemapKey).empty()) {
      echoes_.Damp(content.url, document, report);
    }
    const std::string signature = SignatureOf(content, document.text, output_options_);
    std::string().swap(content.body);
    AddParseRecords(content.url, std::move(document), signature, output_options_, records);
  }

  Config config_;
  WorkerLimits limits_;
  ParseOutputOptions output_options_;
  Scope scope_;
  Echoes echoes_;
  std::optional<DocumentParser> parser_;
  std::optional<SitemapParser> sitemap_parser_;
};

}  // namespace

int RunParserWorker() {
  PrepareWorkerProcess();
  std::string config;
  if (!ReceiveFrame(STDIN_FILENO, config)) return 1;
  Worker worker(Config::Deserialize(config));
  while (worker.ServeDocument()) continue;
  return 0;
}

}  // namespace nuthatch
