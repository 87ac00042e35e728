#include "base/config.h"

#include <gmock/gmock.h>

#include "base/strings.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

TEST(Config, ReadsNutchSiteAndNamesThePlaceOfABadValue) {
  const TempDirectory temp;
  temp.Write("nutch-site.xml",
             "\xef\xbb\xbf<configuration>\r\n"
             "<property><name> a </name><value> 0.5f </value><description>x</description></property>\r\n"
             "<property><name>b</name><value>soon</value></property>\r\n"
             "<property name='c' value='TRUE'/></configuration>");
  const Config config = Config::Deserialize(Config::FromDirectory(temp.Path()).Serialize());
  EXPECT_EQ(config.Double("a", 0), 0.5);
  EXPECT_TRUE(config.Bool("c", false));
  EXPECT_EQ(config.Int("unset", 7), 7);
  EXPECT_EQ(ErrorOf([&] { config.Int("b", 0, 1); }),
            temp.Path("nutch-site.xml") + ":3: b is \"soon\", but must be a whole number of at least 1");
}

TEST(Config, NamesTheLineOfBadXml) {
  const TempDirectory temp;
  temp.Write("nutch-site.xml", "<configuration>\n<property></configuration>");
  EXPECT_THAT(ErrorOf([&] { Config::FromDirectory(temp.Path()); }),
              testing::HasSubstr("nutch-site.xml:2: bad XML"));
}

TEST(Config, RequiresAFileOnlyWhenTheUserNamesIt) {
  Config config;
  EXPECT_FALSE(config.FindFile("rules", "rules.txt"));
  config.Set("rules", "absent.txt");
  EXPECT_THAT(ErrorOf([&] { config.FindFile("rules", "rules.txt"); }), testing::HasSubstr("absent.txt"));
}

TEST(Printable, ReplacesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("a\x1b[2J\u009b\r\té\n"), "a\uFFFD[2J\uFFFD\uFFFD\té\n");
}

}  // namespace
}  // namespace nuthatch
