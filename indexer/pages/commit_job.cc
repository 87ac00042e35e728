#include "indexer/pages/commit_job.h"

#include <map>

#include "indexer/pages/duplicate.h"
#include "indexer/pages/notebook.h"
#include "indexer/update/shard_tasks.h"
#include "mapreduce/recipe.h"

// A key is a shard's, then a segment's label. A value is a document's number and its DocState.

namespace nuthatch::indexer {
namespace {

using shard::DocState;

struct CommitOptions {
  IndexSettings index;
  std::string pages;
  size_t page_partitions;
};

class VerdictMapper final : public Mapper {
 public:
  explicit VerdictMapper(size_t shards) : shards_(shards) {}

  void Map(std::string_view id, std::string_view value, Emitter& out) override {
    const auto duplicate = Decode<Duplicate>(value);
    out.Emit(ShardKey(HashPartition(id, shards_)) + duplicate.segment,
             Pack(std::pair(duplicate.doc, duplicate.state)));
  }

 private:
  size_t shards_;
};

class CommitReducer final : public Reducer {
 public:
  // Every document is dead unless an entry says otherwise. Its tag is that entry's number.
  CommitReducer(const CommitOptions& options, const shard::Manifest& published, const ReduceTask& task)
      : options_(options), task_(task), draft_(DraftOfTask(options.index, published, task)) {
    for (size_t i = 0; i < segments().size(); ++i) Enrol(segments()[i].label, i);
    for (size_t part = task.partition; part < options.page_partitions; part += *options.index.shards) {
      for (PartReader entries = OpenEntries(part); entries.Next();) {
        const auto entry = entries.Read<PageEntry>();
        DraftSegment& segment = SegmentOf(entry.segment);
        segment.now.states.at(entry.doc) = entry.is_removed ? DocState::kRemoved : DocState::kLive;
        segment.now.link_scores[entry.doc] = entry.score;
        segment.tags[entry.doc] = entry_count_++;
      }
    }
  }

  void Reduce(std::string_view key, Values& values) override {
    DraftSegment& segment = SegmentOf(std::string(key.substr(kShardKeyBytes)));
    while (values.Next()) {
      const auto [doc, verdict] = Unpack<std::pair<uint32_t, DocState>>(values.Value());
      DocState& state = segment.now.states.at(doc);
      // Of several verdicts on a page, a duplicate within its own site counts.
      if (state == DocState::kLive || verdict < state) state = verdict;
    }
  }

  void Finish() override {
    draft_.Divide();
    task_.counters[std::string(kHiddenCounter)] += static_cast<int64_t>(draft_.Stage(task_.directory));
    WriteEntries();
  }

 private:
  DraftShard& segments() { return draft_.shards()[0]; }

  PartReader OpenEntries(size_t part) const {
    return {JoinPath(JoinPath(JoinPath(options_.pages, kEntriesTable), PartName(part)), "data"),
            PageEntry::kJavaClass};
  }

  void Enrol(const std::string& label, size_t place) {
    DraftSegment& segment = segments()[places_[label] = place];
    std::fill(segment.now.states.begin(), segment.now.states.end(), DocState::kDead);
    segment.tags.resize(segment.size());
  }

  // A new segment joins the shard when it is first mentioned.
  DraftSegment& SegmentOf(const std::string& label) {
    if (const auto found = places_.find(label); found != places_.end()) return segments()[found->second];
    std::string directory = JoinPath(options_.pages, label);
    if (IsRemote(directory)) {
      const std::string remote = std::exchange(directory, JoinPath(draft_.MakeScratch(), "segment"));
      CopyTree(remote, directory);
    }
    segments().push_back(DraftSegment::OpenNew(directory));
    Enrol(label, segments().size() - 1);
    return segments().back();
  }

  void WriteEntries() {
    std::vector<DocAddress> places(entry_count_);
    std::vector<std::string> labels;
    for (const DraftSegment& segment : segments()) {
      for (shard::DocId doc = 0; doc < segment.size(); ++doc) {
        if (segment.now.states[doc] != DocState::kDead) places[segment.tags[doc]] = {labels.size(), doc};
      }
      labels.push_back(PublishedLabel(task_.partition, labels.size()));
    }
    const std::string table = JoinPath(task_.directory, kEntriesTable);
    CreateDirectories(table);
    auto place = places.begin();
    for (size_t part = task_.partition; part < options_.page_partitions; part += *options_.index.shards) {
      MapFileWriter out(JoinPath(table, PartName(part)), PageEntry::kJavaClass, Compression::kNone);
      for (PartReader entries = OpenEntries(part); entries.Next(); ++place) {
        auto entry = entries.Read<PageEntry>();
        entry.segment = labels[place->segment];
        entry.doc = place->doc;
        out.Append(entries.Key(), Encode(entry));
      }
      out.Close();
    }
  }

  const CommitOptions& options_;
  ReduceTask task_;
  IndexDraft draft_;
  std::map<std::string, size_t> places_;  // By label.
  uint32_t entry_count_ = 0;
};

void DefineCommit(Job& job, const Config&, const CommitOptions& options) {
  const shard::Manifest& published = job.Keep(PublishedManifest(options.index.directory));
  job.make_mapper = [&](const MapTask&) { return std::make_unique<VerdictMapper>(*options.index.shards); };
  job.partition = PartitionByShardKey;
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<CommitReducer>(options, published, task);
  };
}

}  // namespace

Job MakeCommitJob(const IndexUpdate& update, const std::string& pages, size_t page_partitions,
                  const std::vector<std::string>& duplicates, const Config& config) {
  Job job{.name = "index, committing shards", .partitions = update.shards()};
  for (const std::string& table : duplicates) {
    job.inputs.push_back({JobInput::Kind::kMapped, table, Duplicate::kJavaClass});
  }
  SetTasks<DefineCommit>(job, config, CommitOptions{SettingsForShardTasks(update), pages, page_partitions});
  return job;
}

}  // namespace nuthatch::indexer
