#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <random>

#include "segment/layout.h"
#include "segment/segment_writer.h"
#include "segment/table.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

std::string PageUrl(int number) { return fmt::format("http://h.test/é{:05}", number); }

std::string RecordsOfPage(int number) {
  PageRecords records;
  records.AddFetch(PageUrl(number), {.status = CrawlStatus::kFetchSuccess, .fetch_time = number});
  records.AddParseText(PageUrl(number), {std::string(number % 300, 'x')});
  return records.TakeBytes();
}

TEST(SequenceFile, RangesThatTileItGiveEachRecordOnce) {
  for (const Compression compression : {Compression::kNone, Compression::kRecord, Compression::kBlock}) {
    const TempDirectory temp;
    std::mt19937 random(2);
    SequenceWriter writer(temp.Path("file"), "any.Class", compression);
    std::vector<std::string> written(3000);
    for (std::string& value : written) {
      std::generate_n(std::back_inserter(value), random() % 1500, std::ref(random));
      writer.Append("key", value);
    }
    writer.Close();

    std::vector<std::string> found;
    for (uint64_t begin = 0, end = 0; begin < FileSize(temp.Path("file")); begin = end) {
      SequenceReader reader(temp.Path("file"));
      reader.Restrict(begin, end = begin + 1 + random() % 200'000);
      while (reader.Next()) found.emplace_back(reader.Value());
    }
    EXPECT_TRUE(found == written);
  }
}

TEST(SequenceFile, OpensWithItsOwnChecksumsWhileItsDirectoryIsReplaced) {
  const TempDirectory temp;
  const auto publish = [&](int version) {
    const std::string staged = temp.Path(std::to_string(version));
    CreateDirectories(staged);
    SequenceWriter writer(JoinPath(staged, "file"), "any.Class", Compression::kNone);
    writer.Append("key", std::to_string(version));
    writer.Close();
    PublishTree(staged, temp.Path("current"));
  };
  publish(0);
  std::future<void> replacing = std::async(std::launch::async, [&] {
    for (int version = 1; version < 60; ++version) publish(version);
  });
  while (replacing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    ASSERT_TRUE(SequenceReader(temp.Path("current/file")).Next());
  }
  replacing.get();
}

TEST(Table, ReadersSeeOneVersionWhileItIsReplaced) {
  const TempDirectory temp;
  const std::string table = temp.Path("current");
  // Each version has other positions, and another number of parts, than the last.
  const auto publish = [&](size_t version) {
    const size_t parts = 1 + version % 3;
    const std::string staged = temp.Path(std::to_string(version));
    for (size_t number = 0; number < parts; ++number) {
      MapFileWriter part(JoinPath(staged, PartName(number)), ParseText::kJavaClass, Compression::kNone);
      for (int key = 1000; key < 2000; ++key) {
        if (HashPartition(std::to_string(key), parts) == number)
          part.Append(std::to_string(key), Encode(ParseText{std::string(version, 'x')}));
      }
      part.Close();
    }
    PublishTree(staged, table);
  };
  publish(0);
  TableLookup early(table, ParseText::kJavaClass);
  std::future<void> replacing = std::async(std::launch::async, [&] {
    for (size_t version = 1; version < 30; ++version) publish(version);
  });
  while (replacing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    std::vector<std::string> texts;
    ForEachRecord<ParseText>(table,
                             [&](std::string_view, const ParseText& text) { texts.push_back(text.text); });
    ASSERT_EQ(texts, std::vector(1000, texts.at(0)));
    ASSERT_EQ(TableLookup(table, ParseText::kJavaClass).Find<ParseText>("1900").size(), 1);
  }
  replacing.get();
  EXPECT_EQ(early.Find<ParseText>("1900").size(), 1);
}

TEST(SegmentWriter, SortsRecordsOfAnyOrderIntoPartsInLittleMemory) {
  const TempDirectory temp;
  std::vector<int> numbers(2000);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(3));
  SegmentWriter writer(temp.Path("segment"), {.partitions = 3, .sort_memory_bytes = 8 << 10});
  for (const int number : numbers) writer.Append(RecordsOfPage(number));
  writer.Commit();

  TableLookup texts(temp.Path("segment/parse_text"), ParseText::kJavaClass);
  TableLookup fetches(temp.Path("segment/crawl_fetch"), CrawlDatum::kJavaClass);
  for (int number = 0; number < 2000; number += 7) {
    EXPECT_EQ(texts.Find<ParseText>(PageUrl(number)).at(0).text.size(), number % 300);
    EXPECT_EQ(fetches.Find<CrawlDatum>(PageUrl(number)).at(0).fetch_time, number);
  }
  EXPECT_TRUE(texts.Find<ParseText>(PageUrl(2000)).empty());
  EXPECT_EQ(PartFiles(temp.Path("segment/content")).size(), 3);
}

TEST(SegmentWriter, GoesOnFromAJournalThatWasTornAnywhere) {
  const TempDirectory temp;
  {
    SegmentWriter writer(temp.Path("killed"), {});
    for (const int number : {1, 2}) writer.Append(RecordsOfPage(number));
    writer.Flush();
  }
  EXPECT_FALSE(IsFetched(temp.Path("killed")));
  const std::string journal = ReadFile(temp.Path("killed/.fetch-journal"));
  for (size_t lost = 0; lost <= RecordsOfPage(2).size(); lost += 9) {
    const std::string name = std::to_string(lost);
    temp.Write(name + "/.fetch-journal", journal.substr(0, journal.size() - lost));
    SegmentWriter writer(temp.Path(name), {});
    writer.Append(RecordsOfPage(3));
    writer.Commit();
    std::string found;
    ForEachRecord<CrawlDatum>(temp.Path(name + "/crawl_fetch"),
                              [&](std::string_view url, const CrawlDatum&) { found += url.back(); });
    EXPECT_EQ(found, lost == 0 ? "123" : "13");
  }
}

}  // namespace
}  // namespace nuthatch
