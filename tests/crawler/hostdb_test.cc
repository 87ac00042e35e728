#include <gmock/gmock.h>

#include <cmath>

#include "crawler/hostdb/read_hostdb.h"
#include "crawler/hostdb/update_hostdb.h"
#include "mapreduce/embedded_runner.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

double FormulaResult(std::string_view text) {
  Config config;
  config.Set("fetcher.timelimit.mins", "10");
  HostDatum host{.counts = {.unfetched = 900, .fetched = 100}};
  host.metadata.Set("pct95._rs_", 1500.0F);
  return CompileHostFormula(text, "expr", config)(host);
}

TEST(HostFormula, ComputesAsJexlDoes) {
  EXPECT_EQ(FormulaResult("1 + 2 * 3 - -4 - 1"), 10);
  EXPECT_EQ(FormulaResult("ok ge 100 and not (gone > 0) ? 5d : 6"), 5);
  EXPECT_EQ(FormulaResult(
                "if (unfetched + fetched > 800) {\n return (conf.getInt(\"fetcher.timelimit.mins\", 12) * 60)"
                " / ((pct95._rs_ + 500) / 1000) } else { return conf.getDouble('unset', 7); }"),
            300);
  EXPECT_EQ(FormulaResult("if (gone > 0) return 1; return conf.getDouble('unset', 7);"), 7);
  EXPECT_TRUE(std::isnan(FormulaResult("avg._rs_ * 2")));
}

TEST(HostFormula, NamesThePlaceOfAMistake) {
  EXPECT_THAT(ErrorOf([] { FormulaResult("1 + fetchd"); }),
              testing::HasSubstr("expr \"1 + fetchd\", at character 5"));
  for (const char* text : {"", "(1", "1 ? 2", "1 2", "conf.getInt('a", "if (1) {"}) {
    EXPECT_THAT(ErrorOf([text] { FormulaResult(text); }), testing::HasSubstr("expected")) << text;
  }
}

TEST(UpdateHostDb, CountsFailedLookUpsAndThenDropsTheHost) {
  const TempDirectory directory;
  const std::string hostdb = directory.Path("hostdb");
  const std::string down = std::string(64, 'x') + ".test";  // Too long a label to be asked about.
  HostDbOptions options{.top_hosts = directory.Write("top", "127.0.0.1\t1\n" + down + "\t1\n"),
                        .check_new = true,
                        .check_failed = true};
  EmbeddedRunner runner{Config()};
  const auto update = [&] { return UpdateHostDb(hostdb, options, Config(), runner); };
  update();
  options.top_hosts.reset();
  update();
  EXPECT_EQ(FindHost(hostdb, down)->dns_failures, 1) << "not asked again so soon";
  EXPECT_EQ(FindHost(hostdb, "127.0.0.1")->dns_failures, 0);
  EXPECT_GT(FindHost(hostdb, "127.0.0.1")->last_check, 0);
  options.force = true;
  EXPECT_THAT((std::vector{update(), update(), update()}), testing::ElementsAre(2, 2, 1));
}

}  // namespace
}  // namespace nuthatch
