#include "crawler/db/invert.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/database.h"
#include "crawler/db/url_check.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/parse.h"

// A value is one link as Inlinks stores it. Those that sort first are kept, which favours short URLs and
// gives the same linkdb whatever the order of the segments.

namespace nuthatch {
namespace {

// Inside the table, so that the two are published together. Hadoop passes over names that begin with "_".
constexpr std::string_view kInvertedList = "_segments";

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
  explicit OutlinkMapper(const InvertSettings& settings)
      : settings_(settings), from_check_(settings.check), to_check_(settings.check) {}

  void Map(std::string_view from, std::string_view bytes, Emitter& out) override {
    if (!from_check_.Passes(from)) return;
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
  UrlCheck from_check_;
  UrlCheck to_check_;
  std::string value_;
};

// Takes links in order, and passes on the first `limit` distinct ones.
template <typename Take>
class DistinctLinks {
 public:
  DistinctLinks(size_t limit, Take take) : limit_(limit), take_(take) {}

  void Add(std::string_view link) {
    if (count_ == limit_ || link == last_) return;
    ++count_;
    take_(last_ = link);
  }

  size_t Count() const { return count_; }

 private:
  size_t limit_;
  Take take_;
  size_t count_ = 0;
  std::string last_;
};

class InlinkReducer final : public Reducer {
 public:
  InlinkReducer(const InvertSettings& settings, MapFileWriter out, Counters& counters)
      : max_links_(settings.max_links), out_(std::move(out)), urls_(counters["urls"]) {}

  void Reduce(std::string_view url, Values& values) override {
    record_.assign(sizeof(uint32_t), '\0');
    DistinctLinks links(max_links_, [this](std::string_view link) { record_ += link; });
    std::vector<std::string> old;  // Last first.
    while (values.Next()) {
      const std::string_view value = values.Value();
      if (values.Input() != Values::kEmitted) {
        for (const Link& link : Decode<Inlinks>(value).links) old.push_back(Encode(link));
        std::sort(old.begin(), old.end(), std::greater());
        continue;
      }
      for (; !old.empty() && old.back() <= value; old.pop_back()) links.Add(old.back());
      links.Add(value);
    }
    for (; !old.empty(); old.pop_back()) links.Add(old.back());
    StoreBigEndian(record_.data(), static_cast<uint32_t>(links.Count()));
    out_.Append(url, record_);
    ++urls_;
  }

  void Finish() override { out_.Close(); }

 private:
  size_t max_links_;
  MapFileWriter out_;
  int64_t& urls_;
  std::string record_;
};

}  // namespace

std::vector<std::string> InvertedSegments(const std::string& linkdb) {
  const std::string list = JoinPath(JoinPath(linkdb, kCurrent), kInvertedList);
  const std::string text = Exists(list) ? ReadFile(list) : "";
  const std::vector<std::string_view> names = Split(text, '\n');
  return {names.begin(), names.end()};
}

int64_t InvertLinks(const std::string& linkdb, const std::vector<std::string>& segments,
                    const InvertOptions& options, const Config& config, JobRunner& runner) {
  const InvertSettings settings{UrlCheck(config, options.normalize, options.filter),
                                static_cast<size_t>(config.Int("linkdb.max.anchor.length", 100, 0)),
                                static_cast<size_t>(config.Int("linkdb.max.inlinks", 10'000, 1, 1'000'000)),
                                config.Bool("linkdb.ignore.internal.links", false),
                                config.Bool("linkdb.ignore.external.links", false)};
  std::vector<JobInput> tables;
  std::vector<std::string> names;
  for (const std::string& segment : segments) {
    RequireSegment(segment);
    if (!IsParsed(segment)) {
      Warn(fmt::format("{} is not parsed, and is left out", segment));
      continue;
    }
    tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kParseData), ParseData::kJavaClass});
    names.push_back(BaseName(segment));
  }
  if (tables.empty()) throw Error("there is no parsed segment to take links from");

  Database db(linkdb, Database::Kind::kLinkDb, config, options.force);
  Job job = db.NewJob("invertlinks", JobInput::Kind::kSorted, std::move(tables), runner);
  job.make_mapper = [&](const MapTask&) { return std::make_unique<OutlinkMapper>(settings); };
  job.make_reducer = [&, open = db.PartOpener()](const ReduceTask& task) {
    return std::make_unique<InlinkReducer>(settings, open(task), task.counters);
  };
  const Counters counters = runner.Run(job, db.Work());

  for (std::string& name : InvertedSegments(linkdb)) names.push_back(std::move(name));
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  WriteFile(JoinPath(JoinPath(db.Work(), kCurrent), kInvertedList), Join(names, "\n") + "\n");
  db.Publish();
  return CounterValue(counters, "urls");
}

}  // namespace nuthatch
