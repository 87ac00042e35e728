#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/lines.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/probe/page_probe.h"
#include "crawler/read/line_service.h"
#include "crawler/url/url.h"
#include "crawler/url/url_plugin.h"
#include "crawler/url/url_rules.h"
#include "indexer/page_fields.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

// Where a checker's URLs come from: the command line, standard input, or clients on a loopback port.
class CheckerInput {
 public:
  // Takes the rest of the command line.
  explicit CheckerInput(Arguments& arguments)
      : port_(arguments.Int("listen", 0, UINT16_MAX)), keep_open_(arguments.Flag("keepClientCnxOpen")) {
    const bool from_stdin = arguments.Flag("stdin");
    urls_ =
        from_stdin || port_ ? arguments.Rest({}) : arguments.Rest({"URL or -stdin"}, Arguments::kAnyNumber);
  }

  bool Listens() const { return port_.has_value(); }

  // A failure ends the command only for a URL on the command line.
  int Answer(const UrlDescriber& describe) const {
    const UrlDescriber printable = [&describe](std::string_view url) {
      return Printable(describe(Trim(url)));
    };
    if (port_) ServeLines(*port_, keep_open_, printable);
    for (const std::string& url : urls_) fmt::print("{}\n", printable(url));
    if (!urls_.empty()) return 0;
    LineReader reader("-");
    for (std::string_view line; reader.Next(line); std::fflush(stdout)) {
      try {
        fmt::print("{}\n", Trim(line).empty() ? "" : printable(line));
      } catch (const ProbeError& error) {
        Log(error.what());
        fmt::print("\n");
      }
    }
    return 0;
  }

 private:
  std::optional<int64_t> port_;
  bool keep_open_;
  std::vector<std::string> urls_;
};

void PrintCombination(std::string_view kind, std::string_view prefix, const Config& config) {
  fmt::print("Checking combination of these {}: built-in ", kind);
  for (const std::string_view name : EnabledUrlPlugins(config)) {
    if (name.starts_with(prefix)) fmt::print("{} ", name);
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void ChoosePlugin(Arguments& arguments, std::string_view flag, Config& config) {
  const std::optional<std::string> name = arguments.Value(flag);
  if (!name) return;
  config.Set("plugin.includes", *name, fmt::format("-{}", flag));
  if (EnabledUrlPlugins(config).empty() && *name != "urlnormalizer-basic" && *name != "urlnormalizer-pass") {
    throw UsageError(fmt::format("Nuthatch has no plugin {}", *name));
  }
}

int RunFilterChecker(Arguments& arguments, Config& config) {
  ChoosePlugin(arguments, "filterName", config);
  const bool explains = arguments.Flag("why");
  const CheckerInput input(arguments);
  const UrlRules rules(config);
  PrintCombination("URLFilters", "urlfilter-", config);
  return input.Answer([&](std::string_view url) {
    std::string rule;
    const std::optional<Refusal> refusal = HasHttpScheme(url) ? rules.Filter(url, &rule) : Refusal::kNotHttp;
    if (!refusal || !explains) return fmt::format("{}{}", refusal ? '-' : '+', url);
    return fmt::format("-{}\t{}", url, rule.empty() ? Describe(*refusal) : rule);
  });
}

int RunNormalizerChecker(Arguments& arguments, Config& config) {
  ChoosePlugin(arguments, "normalizer", config);
  arguments.Value("scope");  // The same rules serve every step.
  const CheckerInput input(arguments);
  const UrlRules rules(config);
  PrintCombination("URLNormalizers", "urlnormalizer-", config);
  return input.Answer([&](std::string_view typed) {
    std::string url(typed);
    return rules.Normalize(url) ? "" : url;
  });
}

// `describe` is given each page, and whether -dumpText was.
int RunPageChecker(Arguments& arguments, const Config& config,
                   const std::function<std::string(ProbedPage page, bool dump_text)>& describe) {
  ProbeOptions options{.normalize = arguments.Flag("normalize"),
                       .follow_redirects = arguments.Flag("followRedirects"),
                       .forced_type = arguments.Value("forceAs").value_or("")};
  for (const std::string& pair : arguments.Values("md")) {
    const size_t equals = std::min(pair.find('='), pair.size());
    options.metadata.Set(pair.substr(0, equals), pair.substr(std::min(equals + 1, pair.size())));
  }
  arguments.Flag("checkRobotsTxt");  // It always is.
  const bool dump_text = arguments.Flag("dumpText");
  const CheckerInput input(arguments);
  options.trusts_urls = !input.Listens();
  PageProbe probe(config, std::move(options));
  return input.Answer([&](std::string_view url) { return describe(probe.Fetch(url), dump_text); });
}

int RunParseChecker(Arguments& arguments, Config& config) {
  return RunPageChecker(arguments, config, [](const ProbedPage& page, bool dump_text) {
    return fmt::format("{}\n{}\n{}", page.url, Describe(page.data), dump_text ? page.text : "");
  });
}

int RunIndexChecker(Arguments& arguments, Config& config) {
  return RunPageChecker(arguments, config, [&config](ProbedPage page, bool dump_text) {
    if (!page.data.status.Succeeded()) throw ProbeError(fmt::format("{} could not be parsed", page.url));
    return indexer::DescribePageFields(
        page.url, {.fetched = page.fetched, .data = std::move(page.data), .text = std::move(page.text)},
        config, dump_text);
  });
}

}  // namespace

Command ParseCheckerCommand() {
  return {"parsechecker", "fetch a page and show its parse",
          "nutch parsechecker (URL... | -stdin | -listen PORT [-keepClientCnxOpen]) [-dumpText] "
          "[-followRedirects]\n"
          "            [-normalize] [-forceAs TYPE] [-md NAME=VALUE]... [-checkRobotsTxt]",
          RunParseChecker};
}

Command IndexCheckerCommand() {
  return {"indexchecker", "fetch a page and show the fields that it would be indexed with",
          "nutch indexchecker (URL... | -stdin | -listen PORT [-keepClientCnxOpen]) [-dumpText] "
          "[-followRedirects]\n"
          "            [-normalize] [-forceAs TYPE] [-md NAME=VALUE]... [-checkRobotsTxt]",
          RunIndexChecker};
}

Command FilterCheckerCommand() {
  return {"filterchecker", "check URLs against the URL filters",
          "nutch filterchecker (URL... | -stdin | -listen PORT [-keepClientCnxOpen]) [-filterName PLUGIN] "
          "[-why]",
          RunFilterChecker};
}

Command NormalizerCheckerCommand() {
  return {
      "normalizerchecker", "show URLs as the normalisers rewrite them",
      "nutch normalizerchecker (URL... | -stdin | -listen PORT [-keepClientCnxOpen]) [-normalizer PLUGIN]",
      RunNormalizerChecker};
}

}  // namespace nuthatch
