#include "shard/analysis/tokenizer.h"

#include <gtest/gtest.h>

#include <random>

#include "shard/analysis/text_marks.h"

namespace nuthatch::shard {
namespace {

// Terms separated by spaces; a pair is joined to its character with a slash.
std::string TermsOf(std::string_view text) {
  std::string terms;
  Tokenizer tokenizer(text);
  for (Token token; tokenizer.Next(token);) {
    if (!terms.empty()) terms += token.kind == TokenKind::kPair ? '/' : ' ';
    terms += token.term;
  }
  return terms;
}

std::string RandomPieces(std::mt19937& random, const std::vector<std::string>& pieces, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += pieces[random() % pieces.size()];
  return text;
}

TEST(Tokenizer, KeepsWhatProgrammersType) {
  EXPECT_EQ(TermsOf("pg_dump __init__ ___ std::vector os.path.join()"),
            "pg_dump __init__ std vector os path join");
  EXPECT_EQ(TermsOf("C++11, C# and C; page.c#top count++"), "c++ 11 c# and c page c top count");
  EXPECT_EQ(TermsOf("Python3.11. 192.168.0.1, 1,000"), "python3.11 192.168.0.1 1 000");
  EXPECT_EQ(TermsOf("https://a.test/x-y.html?q=1"), "https a test x y html q 1");
}

TEST(Tokenizer, FoldsCaseWidthAndComposition) {
  EXPECT_EQ(TermsOf("Straße ΟΔΟΣ ＰｏｓｔｇｒｅＳＱＬ１５ ﬁle"), "strasse οδοσ postgresql15 file");
  EXPECT_EQ(TermsOf("Cafe\u0301 CAFÉ hy\u00ADphen"), "café café hyphen");
  EXPECT_EQ(TermsOf("ﾃﾞｰﾀ"), TermsOf("データ"));
  EXPECT_EQ(TermsOf("user's user’s"), "user s user s");
  EXPECT_EQ(TermsOf("Java™ CO₂ हिन्दी a🐦b"), "java tm co2 हिन्दी a 🐦 b");
}

TEST(Tokenizer, GivesCharactersAndPairsOfUnspacedScripts) {
  EXPECT_EQ(TermsOf("铁路12306"), "铁/铁路 路 12306");
  EXPECT_EQ(TermsOf("語のテー。是"), "語/語の の/のテ テ/テー ー 是");
  EXPECT_EQ(TermsOf("번역을"), "번/번역 역/역을 을");
  EXPECT_EQ(TermsOf("𠮷野"), "𠮷/𠮷野 野");
  EXPECT_EQ(TermsOf("ที่ดี"), "ที่/ที่ดี ดี");
}

TEST(Tokenizer, CutsLongWordsBetweenCharacters) {
  EXPECT_EQ(TermsOf(std::string(1000, 'A') + " next"), std::string(kMaxTermBytes, 'a') + " next");
  EXPECT_EQ(TermsOf(std::string(254, 'a') + "éa"), std::string(254, 'a'));
}

TEST(Tokenizer, BreaksAtBadBytesAndNul) {
  EXPECT_EQ(TermsOf(std::string("a\xFF"
                                "b\0c\xE4\xB8",
                                7)),
            "a b c");
}

// Full-width forms fold to ASCII, and always go through ICU.
TEST(Tokenizer, AsciiPathEqualsUnicodePath) {
  std::vector<std::string> pieces = {
      "a", "C", "7", "42", ".", ".", "+", "++", "#", "_", " ", " ", std::string(120, 'W')};
  for (char byte = 0; byte < 127; ++byte) pieces.emplace_back(1, byte);
  const std::vector<std::string> tricky(pieces.begin(), pieces.begin() + 13);
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    const std::string ascii = RandomPieces(random, round % 2 ? pieces : tricky, random() % 24);
    std::string wide;
    std::string mixed;
    for (const char byte : ascii) {
      const int code = byte + 0xFEE0;
      const std::string form =
          byte <= ' ' ? "\u3000"
                      : std::string{'\xEF', char(0x80 | (code >> 6 & 63)), char(0x80 | (code & 63))};
      wide += form;
      mixed += random() % 4 == 0 ? form : std::string(1, byte);
    }
    ASSERT_EQ(TermsOf(ascii), TermsOf(wide)) << ascii;
    ASSERT_EQ(TermsOf(ascii), TermsOf(mixed)) << mixed;
  }
}

TEST(Tokenizer, OffsetsAndMarksLeadBackToEachToken) {
  std::mt19937 random(2);
  const std::string text =
      RandomPieces(random, {"word", "É", "e\u0301", "中", "ｶﾞ", " ", ", ", "3.5", "\xC3"}, 5000);
  std::string marks;
  std::vector<uint32_t> begins;
  Tokenizer tokenizer(text);
  for (Token token; tokenizer.Next(token);) {
    AddTextMark(token, marks);
    if (token.kind != TokenKind::kPair) begins.push_back(token.begin);
    ASSERT_EQ(token.position + 1, begins.size());
    ASSERT_EQ(FoldCase(text.substr(token.begin, token.end - token.begin)), token.term);
  }
  size_t mark = 0;
  for (; mark * kPositionsPerMark < begins.size(); ++mark) {
    EXPECT_EQ(TextMarkOffset(marks, mark), begins[mark * kPositionsPerMark]);
  }
  EXPECT_EQ(TextMarkOffset(marks, mark), UINT32_MAX);
}

}  // namespace
}  // namespace nuthatch::shard
