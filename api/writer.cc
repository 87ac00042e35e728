#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "api/public_errors.h"
#include "api/times.h"
#include "crawler/import/importer.h"

namespace nuthatch::segments {
namespace {

// The parser lies at the same place from this library in the build tree and wherever it is installed.
std::string FindParserProgram() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&FindParserProgram), &library) == 0) return {};
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path() / "nuthatch/nutch-parser";
}

// Found as the library loads, since its path may be relative to a directory that the program leaves.
const std::string kParserProgram = FindParserProgram();

Config ConfigOfWriter(const WriterOptions& options) {
  constexpr std::string_view kOrigin = "the writer's options";
  Config config;
  config.Set(kParserProgramProperty, kParserProgram, kOrigin);
  config.Set("import.segment.mb", fmt::format("{}", static_cast<double>(options.segment_bytes) / (1 << 20)),
             kOrigin);
  config.Set("import.segment.seconds",
             fmt::format("{}", std::chrono::duration<double>(options.segment_age).count()), kOrigin);
  for (const auto& [name, value] : options.properties) config.Set(name, value, kOrigin);
  return config;
}

}  // namespace

struct Writer::State {
  State(const std::string& directory, const Config& config) : importer(directory, config) {}

  Importer importer;
  std::mutex committing;
  size_t segments_told = 0;
};

Writer::Writer(const std::string& directory, const WriterOptions& options)
    : state_(WithPublicErrors([&] { return std::make_unique<State>(directory, ConfigOfWriter(options)); })) {}

Writer::~Writer() {
  try {
    state_->importer.Commit();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // What reached the journal is published by the next writer.
  }
}

bool Writer::Add(Page page) {
  return WithPublicErrors([&] {
    Capture capture{std::move(page.url), MillisOf(page.time), page.status, {}, std::move(page.body)};
    for (const auto& [name, value] : page.headers) capture.AddHeader(name, value);
    return state_->importer.Add(std::move(capture));
  });
}

void Writer::Flush() {
  WithPublicErrors([this] { state_->importer.Flush(); });
}

std::vector<std::string> Writer::Commit() {
  return WithPublicErrors([this] {
    const std::lock_guard lock(state_->committing);
    state_->importer.Commit();
    std::vector<std::string> segments = state_->importer.Report().segments;
    segments.erase(segments.begin(),
                   segments.begin() + std::exchange(state_->segments_told, segments.size()));
    return segments;
  });
}

}  // namespace nuthatch::segments
