#include "crawler/db/expression.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace nuthatch {
namespace {

bool Holds(std::string_view expression) {
  CrawlDatum datum{.status = CrawlStatus::kDbFetched, .fetch_time = 86'400'000, .retries = 2, .score = 0.1F};
  datum.metadata.Set("Content-Type", std::string("text/html"));
  return CompileExpression(expression)("http://a.test/page", datum);
}

TEST(Expression, ReadsTheDatumAndItsMetadata) {
  for (const char* expression :
       {"status == 'db_fetched'", "score == 0.1 && retries > 1", "retries lt 1 or not (score > 1)",
        "Content_Type =^ \"text/\"", "url =~ '.*/p[a-z]+'", "url !~ 'page'", "missing == null",
        "fetchTime == 1970-01-02T00:00:00Z"}) {
    EXPECT_TRUE(Holds(expression)) << expression;
    EXPECT_FALSE(Holds(std::string("!(") + expression + ")")) << expression;
  }
}

TEST(Expression, AMistakeNamesItsPlace) {
  EXPECT_THAT(ErrorOf([] { Holds("score > (1"); }), testing::HasSubstr("at character 11: expected )"));
  EXPECT_THAT(ErrorOf([] { Holds("url.contains('a')"); }), testing::HasSubstr("expected an operator"));
}

}  // namespace
}  // namespace nuthatch
