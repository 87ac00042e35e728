#include "mapreduce/runner.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace nuthatch {
namespace {

// Writes one file, named after the last value that it was given.
class NamingReducer final : public Reducer {
 public:
  NamingReducer(std::string directory, std::function<void()> on_finish)
      : directory_(std::move(directory)), on_finish_(std::move(on_finish)) {}

  void Reduce(std::string_view, Values& values) override {
    while (values.Next()) name_ = values.Value();
  }

  void Finish() override {
    WriteFile(JoinPath(directory_, name_), "");
    on_finish_();
  }

 private:
  std::string directory_;
  std::function<void()> on_finish_;
  std::string name_;
};

class ReplacedInputTest : public testing::Test {
 public:
  // Runs a job whose table is replaced during each of its first `replacements` starts.
  void Run(int replacements, bool runs_once = false) {
    Publish();
    Job job{.name = "naming", .runs_once = runs_once};
    job.inputs = {{JobInput::Kind::kSorted, temp.Path("current"), "any.Class"}};
    job.make_reducer = [&](const ReduceTask& task) {
      return std::make_unique<NamingReducer>(task.directory, [&] {
        if (versions <= replacements) Publish();
      });
    };
    CreateDirectories(temp.Path("out/earlier"));
    Runner(Config(), temp.Path()).Run(job, temp.Path("out"));
  }

  void Publish() {
    const std::string name = std::to_string(++versions);
    MapFileWriter part(JoinPath(temp.Path(name), PartName(0)), "any.Class", Compression::kNone);
    part.Append("key", name);
    part.Close();
    PublishTree(temp.Path(name), temp.Path("current"));
  }

  TempDirectory temp;
  int versions = 0;
};

TEST_F(ReplacedInputTest, TheJobStartsAgainAndLeavesOnlyItsLastOutput) {
  Run(2);
  EXPECT_THAT(ListDirectory(temp.Path("out")), testing::ElementsAre("3", "earlier"));
}

TEST_F(ReplacedInputTest, ItGivesUpInTheEnd) {
  EXPECT_THAT(ErrorOf([&] { Run(100); }), testing::HasSubstr("current changed while naming was reading it"));
  EXPECT_EQ(versions, 6);
}

TEST_F(ReplacedInputTest, AJobThatActsOnTheWorldIsNotRepeated) {
  EXPECT_THAT(ErrorOf([&] { Run(1, true); }), testing::HasSubstr("changed while"));
}

}  // namespace
}  // namespace nuthatch
