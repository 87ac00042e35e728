#include "crawler/db/invert.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/database.h"
#include "crawler/db/inlink_reducer.h"
#include "crawler/db/link_sources.h"
#include "crawler/db/url_check.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/records/parse.h"

namespace nuthatch {
namespace {

// Inside the table, so that they are published with it. Hadoop passes over names that begin with "_".
constexpr std::string_view kInvertedList = "_segments";
constexpr std::string_view kSourcesFile = "_sources";

struct InvertSettings {
  UrlCheck check;
  size_t max_anchor_length;
  size_t max_links;
  bool ignores_internal;
  bool ignores_external;
};

std::string_view FirstCharacters(std::string_view text, size_t count) {
  if (text.size() <= count) return text;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) != 0x80 && count-- == 0) return text.substr(0, i);
  }
  return text;
}

class OutlinkMapper final : public Mapper {
 public:
  OutlinkMapper(const InvertSettings& settings, const LinkSources& sources, size_t segment)
      : settings_(settings),
        sources_(sources),
        segment_(segment),
        from_check_(settings.check),
        to_check_(settings.check) {}

  void Map(std::string_view from, std::string_view bytes, Emitter& out) override {
    if (!from_check_.Passes(from) || sources_.IsOutdated(from, segment_)) return;
    const std::string_view host = HostOf(from);
    for (const Link& link : Decode<ParseData>(bytes).outlinks) {
      std::string_view to = link.url;
      if (!to_check_.Passes(to) || Ignores(host, to)) continue;
      value_.clear();
      DataOutput inlink(value_);
      inlink.Text(from);
      inlink.Text(FirstCharacters(link.anchor, settings_.max_anchor_length));
      link.metadata.WriteFlagged(inlink);
      out.Emit(to, value_);
    }
  }

 private:
  bool Ignores(std::string_view host, std::string_view to) const {
    if (settings_.ignores_internal == settings_.ignores_external) return settings_.ignores_internal;
    return (HostOf(to) == host) == settings_.ignores_internal;
  }

  const InvertSettings& settings_;
  const LinkSources& sources_;
  size_t segment_;
  UrlCheck from_check_;
  UrlCheck to_check_;
  std::string value_;
};

void DefineInvert(Job& job, const Config& config, const InvertOptions& options, const std::string& versions,
                  size_t first_segment_input) {
  const InvertSettings& settings =
      job.Keep(InvertSettings{UrlCheck(config, options.normalize, options.filter),
                              static_cast<size_t>(config.Int("linkdb.max.anchor.length", 100, 0)),
                              MaxInlinks(config), config.Bool("linkdb.ignore.internal.links", false),
                              config.Bool("linkdb.ignore.external.links", false)});
  const LinkSources& sources = job.Keep(LinkSources(versions));
  job.make_mapper = [&, first_segment_input](const MapTask& task) {
    return std::make_unique<OutlinkMapper>(settings, sources, task.input - first_segment_input);
  };
  job.make_reducer = [&,
                      open = Database::PartOpener(Database::Kind::kLinkDb, config)](const ReduceTask& task) {
    return MakeInlinkReducer(open(task), settings.max_links, task.counters,
                             [&sources](std::string_view from) { return sources.IsReplaced(from); });
  };
}

}  // namespace

std::vector<std::string> SegmentsWithLinks(const std::vector<std::string>& segments) {
  std::vector<std::string> parsed;
  for (const std::string& segment : segments) {
    RequireSegment(segment);
    if (IsParsed(segment)) {
      parsed.push_back(segment);
    } else {
      Warn(fmt::format("{} is not parsed, and is left out", segment));
    }
  }
  if (parsed.empty()) throw Error("there is no parsed segment to take links from");
  return parsed;
}

std::vector<std::string> InvertedSegments(const std::string& linkdb) {
  const std::string list = JoinPath(JoinPath(linkdb, kCurrent), kInvertedList);
  const std::string text = Exists(list) ? ReadFile(list) : "";
  const std::vector<std::string_view> names = Split(text, '\n');
  return {names.begin(), names.end()};
}

void VerifyLinkDbLists(const std::string& linkdb) {
  const std::string table = JoinPath(linkdb, kCurrent);
  LinkSources::Verify(JoinPath(table, kSourcesFile));
  const std::string list = JoinPath(table, kInvertedList);
  if (!Exists(list)) return;
  const std::string text = ReadFile(list);
  if (!text.ends_with('\n')) throw CorruptError(list, text.size(), "it is cut short");
  std::string_view last;
  for (const std::string_view name : Split(text, '\n')) {
    if (name <= std::exchange(last, name) || Printable(name) != name)
      throw CorruptError(list, name.data() - text.data(), "a segment's name is out of order, or is no text");
  }
}

int64_t InvertLinks(const std::string& linkdb, const std::vector<std::string>& segments,
                    const InvertOptions& options, const Config& config, JobRunner& runner) {
  const std::vector<std::string> parsed = SegmentsWithLinks(segments);
  std::vector<JobInput> tables;
  std::vector<std::string> names;
  for (const std::string& segment : parsed) {
    tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kParseData), ParseData::kJavaClass});
    names.push_back(BaseName(segment));
  }

  Database db(linkdb, Database::Kind::kLinkDb, config, options.force);
  Job job = db.NewJob("invertlinks", JobInput::Kind::kSorted, std::move(tables), runner);
  const std::string versions = JoinPath(db.Work(), "versions");
  const std::string sources = JoinPath(db.Work(), kSourcesFile);
  LinkSources::Collect(JoinPath(db.Table(), kSourcesFile), parsed,
                       UrlCheck(config, options.normalize, options.filter), versions, sources);
  SetTasks<DefineInvert>(job, config, options, versions, job.inputs.size() - parsed.size());
  const Counters counters = runner.Run(job, db.Work());

  for (std::string& name : InvertedSegments(linkdb)) names.push_back(std::move(name));
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  WriteFile(JoinPath(JoinPath(db.Work(), kCurrent), kInvertedList), Join(names, "\n") + "\n");
  Rename(sources, JoinPath(JoinPath(db.Work(), kCurrent), kSourcesFile));
  db.Publish();
  return CounterValue(counters, "urls");
}

}  // namespace nuthatch
