#include <gmock/gmock.h>

#include <map>

#include "base/directory.h"
#include "base/hdfs/endpoint.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

using testing::ElementsAre;

TEST(RemotePaths, KeepTheirRoot) {
  EXPECT_EQ(ParentPath("hdfs:///a"), "hdfs:///");
  EXPECT_EQ(ParentPath("hdfs://node:1/a/"), "hdfs://node:1/");
  EXPECT_EQ(ParentPath("hdfs://node:1/"), "hdfs://node:1/");
  EXPECT_EQ(StagingPath("hdfs:///a/b"), "hdfs:///a/.b.new");
  EXPECT_EQ(AbsolutePath("hdfs://node/a/./b//../../../c/"), "hdfs://node/c");
}

TEST(NameNodeUrls, FollowHadoopsSettings) {
  Config settings;
  EXPECT_THAT(hdfs::NameNodeUrls("hdfs://a.test:8020", settings), ElementsAre("http://a.test:9870"));
  EXPECT_THAT(hdfs::NameNodeUrls("swebhdfs://a.test:1", settings), ElementsAre("https://a.test:1"));
  settings.Set("fs.defaultFS", "hdfs://a.test:8020/");
  settings.Set("dfs.namenode.http-address", "0.0.0.0:50070");
  EXPECT_THAT(hdfs::NameNodeUrls("hdfs://", settings), ElementsAre("http://a.test:50070"));
  settings.Set("dfs.namenode.http-address", "web.test:2");
  EXPECT_THAT(hdfs::NameNodeUrls("hdfs://a.test", settings), ElementsAre("http://web.test:2"));
  EXPECT_THAT(hdfs::NameNodeUrls("hdfs://b.test", settings), ElementsAre("http://b.test:2"));

  settings.Set("dfs.http.policy", "HTTPS_ONLY");
  settings.Set("dfs.ha.namenodes.pair", "x,y");
  settings.Set("dfs.namenode.https-address.pair.x", "x.test:3");
  EXPECT_THAT(ErrorOf([&] { hdfs::NameNodeUrls("hdfs://pair", settings); }),
              testing::HasSubstr("address.pair.y"));
  settings.Set("dfs.namenode.https-address.pair.y", "y.test:3");
  EXPECT_THAT(hdfs::NameNodeUrls("hdfs://pair", settings),
              ElementsAre("https://x.test:3", "https://y.test:3"));
}

TEST(MovedSettings, TakeRuleFilesAlongButNoSecrets) {
  const TempDirectory temp;
  CreateDirectories(temp.Path("conf"));
  for (const char* name : {"conf/regex-urlfilter.txt", "conf/token.txt", "conf/store.p12", "mine"})
    temp.Write(name, "x");
  Config config = Config::FromDirectory(temp.Path("conf"));
  config.Set("rpc.token.file", "token.txt");
  config.Set("urlfilter.prefix.file", temp.Path("mine"));
  std::vector<std::string> copies;
  config.MoveFiles("there", [&](const std::string&, const std::string& copy) { copies.push_back(copy); });
  EXPECT_THAT(copies, ElementsAre("there/urlfilter.prefix.file/mine", "there/conf/regex-urlfilter.txt"));
  EXPECT_EQ(config.String("urlfilter.prefix.file"), copies[0]);
  EXPECT_EQ(config.Directory(), "there/conf");
}

}  // namespace
}  // namespace nuthatch
