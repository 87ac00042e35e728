#include "archive/read/record_reader.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "archive/read/codings.h"
#include "archive/write/warc_writer.h"
#include "tests/support/files.h"

namespace nuthatch::archive {
namespace {

std::string RandomWords(std::mt19937& random, size_t size) {
  std::string text;
  while (text.size() < size) text += fmt::format("{}{}", random() % 500, random() % 9 == 0 ? "\n" : " ");
  return text;
}

std::string WarcBytes(const std::string& block, bool gzip) {
  std::string bytes;
  WarcWriter writer([&](std::string_view piece) { bytes += piece; }, gzip);
  WarcRecord record("resource", 0, "text/plain");
  record.payload = block;
  writer.Add(std::move(record));
  writer.Flush();
  return bytes;
}

struct ReadBack {
  std::set<std::string> blocks;
  std::vector<Damage> damage;
};

ReadBack ReadArchive(const std::string& bytes, size_t max_block_bytes = 1 << 20,
                     const std::string& name = "archive") {
  const TempDirectory directory;
  Input input(directory.Write(name, bytes), StartsRecord);
  ReadBack read;
  RecordReader reader(input, max_block_bytes, [&](const Damage& damage) { read.damage.push_back(damage); });
  for (Record record; reader.Next(record);) read.blocks.emplace(record.block);
  return read;
}

void Spoil(std::string& bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  switch (random() % 4) {
    case 0:
      bytes[at] = static_cast<char>(bytes[at] ^ (1 + random() % 255));
      break;
    case 1:
      bytes.resize(at);
      break;
    case 2:
      bytes.erase(at, random() % 100);
      break;
    default:
      bytes.insert(at, RandomWords(random, random() % 100));
  }
}

TEST(RecordReader, DamageToOneRecordCostsNoOther) {
  for (int seed = 0; seed < 1200; ++seed) {
    std::mt19937 random(seed);
    const size_t spoiled = random() % 5;
    std::vector<std::string> blocks;
    std::string bytes;
    for (size_t i = 0; i < 5; ++i) {
      blocks.push_back(
          fmt::format("{}: {}", i, RandomWords(random, random() % (seed % 100 < 2 ? 300'000 : 600))));
      std::string piece = WarcBytes(blocks.back(), seed % 2 == 0);
      if (i == spoiled) Spoil(piece, random);
      bytes += piece;
    }
    // Only the name shows that a file is gzipped, if its first bytes are the damaged ones.
    const ReadBack read = ReadArchive(bytes, 1 << 20, seed % 2 == 0 ? "a.warc.gz" : "a.warc");
    for (size_t i = 0; i < 5; ++i) EXPECT_TRUE(i == spoiled || read.blocks.contains(blocks[i])) << seed;
    if (seed % 2 != 0) continue;
    for (const std::string& block : read.blocks)
      EXPECT_EQ(std::count(blocks.begin(), blocks.end(), block), 1) << seed;
  }
}

TEST(RecordReader, AMemberThatFailsBeforeItsChecksumGivesNoRecord) {
  const std::string record = "WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: 7\r\n\r\nchanged\r\n\r\n";
  // A gzip header, the record as a stored block, and then a block of no known type.
  const auto size = static_cast<char>(record.size());
  const std::string member = std::string("\x1f\x8b\x08\0\0\0\0\0\0\3\0", 11) + size + '\0' +
                             static_cast<char>(~size) + '\xff' + record + '\7';
  const ReadBack read = ReadArchive(WarcBytes("a", true) + member + WarcBytes("b", true));
  EXPECT_EQ(read.blocks, (std::set<std::string>{"a", "b"}));
  EXPECT_EQ(read.damage.size(), 1);
}

TEST(RecordReader, AnArchiveInsideALongBlockStaysInside) {
  for (const bool gzip : {false, true}) {
    const std::string inner = WarcBytes("inner", false) + WarcBytes("inner", false);
    const ReadBack read = ReadArchive(WarcBytes("0123456789" + inner, gzip) + WarcBytes("after", gzip), 10);
    EXPECT_EQ(read.blocks, (std::set<std::string>{"0123456789", "after"}));
    EXPECT_TRUE(read.damage.empty());
  }
}

TEST(RecordReader, AWrongLengthPastTheLimitCostsOneRecord) {
  const std::string bad = "WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: 300\r\n\r\nshort\r\n\r\n";
  const ReadBack read = ReadArchive(bad + WarcBytes("a", false) + WarcBytes("b", false), 10);
  EXPECT_EQ(read.blocks, (std::set<std::string>{"a", "b"}));
  EXPECT_EQ(read.damage.size(), 1);
}

TEST(RecordReader, ArcGoesOnAfterAWrongLength) {
  const auto line = [](int length) {
    return fmt::format("http://a.test/ 10.0.0.1 20010101000000 a/b {}\n", length);
  };
  for (const int length : {1, 6, 20, 1000}) {
    const ReadBack read = ReadArchive(line(1) + "a\n" + line(length) + "bad\n" + line(1) + "b\n");
    EXPECT_EQ(read.blocks, (std::set<std::string>{"a", "b"})) << length;
    ASSERT_EQ(read.damage.size(), 1) << length;
    EXPECT_EQ(read.damage[0].place.offset, line(1).size() + 2);
  }
}

TEST(DecodeBody, ACutChunkedBodyKeepsItsStart) {
  const std::string chunked = "3\r\nabc\r\nA;x=y\r\n0123456789\r\n0\r\n\r\n";
  for (size_t size = 3; size <= chunked.size(); ++size) {
    const DecodedBody body = DecodeBody(chunked.substr(0, size), "chunked", 100);
    EXPECT_TRUE(std::string_view("abc0123456789").starts_with(body.bytes)) << size;
    EXPECT_EQ(body.is_whole, size >= chunked.size() - 2) << size;
  }
}

TEST(DecodeBody, TextThatStartsWithHexadecimalDigitsIsNoChunk) {
  for (const std::string text : {"face\nvalue", "1\r\ntwo\r\n", "add 2 eggs\r\n"}) {
    EXPECT_EQ(DecodeBody(text, "chunked", 100).bytes, text);
  }
}

}  // namespace
}  // namespace nuthatch::archive
