#include <boost/json/parse.hpp>
#include <filesystem>
#include <set>

#include "base/lines.h"
#include "segment/records/describe.h"
#include "segment/table.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

// The record decoded by its class and encoded again.
std::string Rewritten(PartReader& part) {
  const std::string& name = part.ValueClass();
  if (name == CrawlDatum::kJavaClass) return Encode(part.Read<CrawlDatum>());
  if (name == Content::kJavaClass) return Encode(part.Read<Content>());
  if (name == ParseData::kJavaClass) return Encode(part.Read<ParseData>());
  if (name == ParseText::kJavaClass) return Encode(part.Read<ParseText>());
  return Encode(part.Read<Inlinks>());
}

TEST(NutchFiles, WeWriteEachRecordWithNutchsBytes) {
  std::set<std::string> classes;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(TestDataPath("nutch-golden/crawl"))) {
    const std::string name = entry.path().filename();
    if (!entry.is_regular_file() || (name != "data" && !name.starts_with("part-"))) continue;
    const std::string java_class = SequenceReader(entry.path()).ValueClass();
    for (PartReader part(entry.path(), java_class); part.Next(); classes.insert(java_class)) {
      EXPECT_TRUE(Rewritten(part) == part.Value()) << entry.path() << " " << part.Key();
    }
  }
  EXPECT_EQ(classes.size(), 5);
}

TEST(NutchFiles, CrawlsOf2006To2022OpenWhole) {
  SKIP_WITHOUT_CONFORMANCE();
  LineReader cases(ConformancePath("nutch-data/expected.jsonl"));
  for (std::string_view line; cases.Next(line);) {
    const boost::json::object expected = boost::json::parse(line).as_object();
    const std::string file(expected.at("file").as_string());
    std::set<std::string> keys;
    int64_t count = 0;
    for (PartReader part(ConformancePath("nutch-data/" + file), expected.at("value_class").as_string());
         part.Next(); ++count) {
      keys.emplace(part.Key());
      EXPECT_FALSE(Rewritten(part).empty());
    }
    EXPECT_EQ(count, expected.at("record_count").as_int64()) << file;
    for (const auto& key : expected.at("keys").as_array())
      EXPECT_EQ(keys.erase(key.as_string().c_str()), 1) << file;
    EXPECT_TRUE(keys.empty()) << file;
  }
  EXPECT_GT(cases.LineNumber(), 10);
}

}  // namespace
}  // namespace nuthatch
