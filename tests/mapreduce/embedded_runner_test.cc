#include "mapreduce/embedded_runner.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/strings.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

constexpr std::string_view kAnyClass = "any.Class";

// Emits each word of a line with its line number.
class WordMapper final : public Mapper {
 public:
  void Map(std::string_view number, std::string_view line, Emitter& out) override {
    if (line == "damaged") throw DecodeError("this line is damaged");
    for (const std::string_view word : Split(line, ' ')) out.Emit(word, fmt::format("{:0>6}", number));
  }
};

// Writes each key with its values joined, to the output "joined".
class JoiningReducer final : public Reducer {
 public:
  explicit JoiningReducer(const ReduceTask& task)
      : out_(task.OutputPart("joined"), kAnyClass, Compression::kNone), keys_(task.counters["keys"]) {}

  void Reduce(std::string_view key, Values& values) override {
    std::string joined;
    while (values.Next()) joined += values.Value();
    out_.Append(key, joined);
    ++keys_;
  }

  void Finish() override { out_.Close(); }

 private:
  MapFileWriter out_;
  int64_t& keys_;
};

class EmbeddedRunnerTest : public testing::TestWithParam<EmbeddedRunner::Options> {
 public:
  using Table = std::map<std::string, std::string>;

  Table Run(Job job, const std::string& name) const {
    job.make_mapper = [](const MapTask&) { return std::make_unique<WordMapper>(); };
    job.make_reducer = [](const ReduceTask& task) { return std::make_unique<JoiningReducer>(task); };
    CreateDirectories(temp.Path(name));
    const Counters counters = EmbeddedRunner(GetParam()).Run(job, temp.Path(name));
    Table table;
    const std::vector<std::string> files = PartFiles(temp.Path(name + "/joined"));
    EXPECT_EQ(files.size(), job.partitions);
    for (size_t number = 0; number < files.size(); ++number) {
      for (PartReader part(files[number], kAnyClass); part.Next(); table.emplace(part.Key(), part.Value())) {
        EXPECT_EQ(HashPartition(part.Key(), files.size()), number);
      }
    }
    EXPECT_EQ(CounterValue(counters, "keys"), table.size());
    return table;
  }

  // Random lines, and what a job makes of them.
  JobInput Lines(const std::string& name, uint32_t seed, Table& expected) const {
    std::mt19937 random(seed);
    std::string text;
    for (int line = 1; line <= 5000; ++line, text += '\n') {
      for (size_t left = random() % 5; left > 0; --left) {
        const std::string word = fmt::format("w{}", random() % (1 + random() % 900));
        text += word + " ";
        expected[word] += fmt::format("{:06}", line);
      }
    }
    return {JobInput::Kind::kLines, temp.Write(name, text)};
  }

  TempDirectory temp;
};

TEST_P(EmbeddedRunnerTest, GroupsKeysAndSortsTheirValues) {
  Table expected;
  const JobInput lines = Lines("lines", 1, expected);
  EXPECT_TRUE(Run({.inputs = {lines}, .partitions = 3}, "out") == expected);
}

TEST_P(EmbeddedRunnerTest, ASortedInputComesFirstHoweverItIsPartitioned) {
  Table expected;
  Run({.inputs = {Lines("old", 1, expected)}, .partitions = 2}, "first");
  const JobInput sorted{JobInput::Kind::kSorted, temp.Path("first/joined"), kAnyClass};
  const JobInput lines = Lines("new", 2, expected);
  for (const size_t partitions : {1, 2, 3, 4}) {
    EXPECT_TRUE(Run({.inputs = {sorted, lines}, .partitions = partitions}, std::to_string(partitions)) ==
                expected);
  }
}

TEST_P(EmbeddedRunnerTest, ASortedInputKeepsTheOrderOfAKeysValuesThroughAShuffle) {
  CreateDirectories(temp.Path("table"));
  MapFileWriter table(temp.Path("table/" + PartName(0)), kAnyClass, Compression::kNone);
  for (const char* value : {"c", "a", "b"}) table.Append("key", value);
  table.Close();
  const JobInput sorted{JobInput::Kind::kSorted, temp.Path("table"), kAnyClass};
  EXPECT_EQ(Run({.inputs = {sorted}, .partitions = 20}, "out").at("key"), "cab");
}

TEST_P(EmbeddedRunnerTest, ACombinerKeepsWhatMatters) {
  Table expected;
  const auto keep_least = [](std::string_view key, Values& values, Emitter& out) {
    if (values.Next()) out.Emit(key, values.Value());
  };
  const Table found = Run({.inputs = {Lines("lines", 1, expected)}, .combine = keep_least}, "out");
  for (const auto& [word, lines] : expected) EXPECT_EQ(found.at(word).substr(0, 6), lines.substr(0, 6));
}

TEST_P(EmbeddedRunnerTest, AFaultNamesItsPlace) {
  const JobInput lines{JobInput::Kind::kLines, temp.Write("lines", "good\ndamaged\n")};
  EXPECT_THAT(ErrorOf([&] { Run({.inputs = {lines}}, "out"); }), testing::HasSubstr("lines:2: this line"));
}

INSTANTIATE_TEST_SUITE_P(InMemoryAndSpilling, EmbeddedRunnerTest,
                         testing::Values(EmbeddedRunner::Options{1, 8 << 20},
                                         EmbeddedRunner::Options{3, 8 << 10}));

}  // namespace
}  // namespace nuthatch
