#include <fmt/core.h>
#include <gmock/gmock.h>
#include <malloc.h>

#include <thread>

#include "base/hdfs/http.h"
#include "base/hdfs/operations.h"
#include "tests/support/loopback_listener.h"

namespace nuthatch::hdfs {
namespace {

using testing::HasSubstr;

TEST(HdfsHttp, ARenameWhoseReplyIsLostCountsAsDone) {
  LoopbackListener name_node;
  const std::jthread serving([&name_node] {
    name_node.Accept();
    name_node.ReadRequest();
    name_node.Reply(200, "{}", "Set-Cookie: hadoop.auth=ticket\r\n");
    EXPECT_THAT(name_node.ReadRequest(), HasSubstr("Cookie: hadoop.auth=ticket"));
    name_node.Accept();
    EXPECT_THAT(name_node.ReadRequest(), HasSubstr("op=RENAME"));
    name_node.Reply(404, R"({"RemoteException":{"exception":"FileNotFoundException"}})");
    EXPECT_THAT(name_node.ReadRequest(), HasSubstr("/new?op=GETFILESTATUS"));
    name_node.Reply(200, R"({"FileStatus":{"type":"DIRECTORY","length":0,"modificationTime":0,"fileId":1}})");
  });
  const std::string root = fmt::format("webhdfs://127.0.0.1:{}", name_node.Port());
  CreateDirectories(root + "/old");
  EXPECT_TRUE(RenameUnlessTaken(root + "/old", root + "/new"));
}

TEST(HdfsHttp, RequestsLeaveNoMemoryBehind) {
  constexpr size_t kRequests = 1000;
  const WebRequest malformed{"GET", "http://"};
  ASSERT_TRUE(Send(malformed).is_hopeless);
  const size_t before = mallinfo2().uordblks;
  for (size_t i = 0; i < kRequests; ++i) Send(malformed);
  EXPECT_LT(mallinfo2().uordblks, before + 16 * kRequests);
}

}  // namespace
}  // namespace nuthatch::hdfs
