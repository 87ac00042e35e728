#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "searcher/syntax/query.h"
#include "tests/support/files.h"

namespace nuthatch::searcher {
namespace {

using testing::HasSubstr;

// Lucene's notation, with ? before a clause that an operator made optional, and wildcards in <>.
std::string Notation(const Query& query) {
  constexpr const char* kSigns[] = {"", "+", "?", "-"};
  std::string text = kSigns[static_cast<int>(query.occur)];
  if (const auto* group = std::get_if<GroupQuery>(&query.node)) {
    text += '(';
    for (const Query& clause : group->clauses) text += Notation(clause) + ' ';
    text.back() = ')';
  } else if (!query.field.empty()) {
    text += query.field + '=';
  }
  if (const auto* word = std::get_if<TextQuery>(&query.node)) {
    text += word->quoted ? fmt::format("'{}'~{}", word->text, word->slop) : word->text;
  }
  if (const auto* wildcard = std::get_if<WildcardQuery>(&query.node)) text += '<' + wildcard->pattern + '>';
  if (const auto* fuzzy = std::get_if<FuzzyQuery>(&query.node))
    text += fmt::format("{}~{}", fuzzy->text, fuzzy->edits);
  if (const auto* range = std::get_if<RangeQuery>(&query.node)) {
    text += fmt::format("{}{},{}{}", range->includes_lower ? '[' : '{', range->lower.value_or(""),
                        range->upper.value_or(""), range->includes_upper ? ']' : '}');
  }
  if (std::holds_alternative<EverythingQuery>(query.node)) text += "ALL";
  return query.boost == 1 ? text : fmt::format("{}^{}", text, query.boost);
}

std::string ReadStrictly(std::string_view text) { return Notation(ParseStrictQuery(text)); }

std::string ReadLeniently(std::string_view text) {
  return Notation(ParseLenientQuery(text, [](std::string_view name) {
    return name == "title" || name == "site" ? std::optional<std::string>(name) : std::nullopt;
  }));
}

std::string Repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST(StrictQuery, ReadsEachKindOfClause) {
  EXPECT_EQ(ReadStrictly("a +b -c !d NOT e"), "(?a +b -c -d -e)");
  EXPECT_EQ(ReadStrictly(R"(title:"a b"~3^2 url:(c d)^0.5)"), "(?title='a b'~3^2 ?(?url=c ?url=d)^0.5)");
  EXPECT_EQ(ReadStrictly("te?t* roam~ roam~1 *:*"), "(?<te?t*> ?roam~2 ?roam~1 ?*=ALL)");
  EXPECT_EQ(ReadStrictly(R"([a TO "b c"} {* TO z])"), "(?[a,b c} ?{,z])");
  EXPECT_EQ(ReadStrictly(R"(\(1\+1\)\:2 caf\u00e9 a\*)"), "(?(1+1):2 ?café ?a*)");
}

TEST(StrictQuery, HasNoPrecedenceAsInLucene) {
  EXPECT_EQ(ReadStrictly("a OR b AND c OR d"), "(?a +b +c ?d)");
}

TEST(StrictQuery, NamesThePositionInCharacters) {
  const std::pair<const char*, int> cases[] = {{"a (b", 3},  {"a b)", 4},  {"日本 \"x", 4}, {"a AND", 6},
                                               {"a^", 3},    {"[a b]", 4}, {"a *b", 3},     {"a\\", 2},
                                               {"x /a/", 3}, {"a:", 3}};
  for (const auto& [text, position] : cases) {
    EXPECT_THAT(ErrorOf([query = text] { ParseStrictQuery(query); }),
                HasSubstr(fmt::format("position {} ", position)))
        << text;
  }
}

TEST(LenientQuery, AndBindsTighterThanOrAndOrTighterThanASpace) {
  EXPECT_EQ(ReadLeniently("x a OR b AND c"), "(x (?a ?(+b +c)))");
  EXPECT_EQ(ReadLeniently("a AND NOT b"), "((+a -b))");
}

TEST(LenientQuery, TakesWellFormedSyntax) {
  EXPECT_EQ(ReadLeniently(R"(title:"a b"~2 -c site:x.org pre* roam~1 d^2)"),
            "(title='a b'~2 -c site=x.org <pre*> roam~1 d^2)");
  EXPECT_EQ(ReadLeniently("“a b”"), "('a b'~0)");
}

TEST(LenientQuery, TakesANoBreakSpaceForASpace) {
  EXPECT_EQ(ReadLeniently("a\u00A0OR\u00A0b\u202F-c"), ReadLeniently("a OR b -c"));
}

TEST(LenientQuery, LeavesTheRestAsText) {
  EXPECT_EQ(ReadLeniently("std::vector f(x) --help a - b why?"), "(std::vector f(x) --help a - b why?)");
  EXPECT_EQ(ReadLeniently("http://a.org/b note:this"), "(http://a.org/b note:this)");
  EXPECT_EQ(ReadLeniently("AND a OR"), "(AND a OR)");
  EXPECT_EQ(ReadLeniently("\"open (never closed"), "(\"open (never closed))");
}

TEST(QueryLimits, AreRefusedByName) {
  for (const auto read : {ReadStrictly, ReadLeniently}) {
    EXPECT_EQ(ErrorOf([&] { read(Repeated("(", 64) + "a" + Repeated(")", 64)); }), "no error");
    EXPECT_THAT(ErrorOf([&] { read(Repeated("(", 60000)); }), HasSubstr("more than 64 deep"));
    EXPECT_EQ(ErrorOf([&] { read("a" + Repeated(" OR a", 1023)); }), "no error");
    EXPECT_THAT(ErrorOf([&] { read(Repeated("a ", 1025)); }), HasSubstr("more than 1024 words"));
    EXPECT_THAT(ErrorOf([&] { read(Repeated("a", 65537)); }), HasSubstr("longer than 65536 bytes"));
  }
}

TEST(RandomQueries, NeverFailLenientlyAndFailStrictlyOnlyWithAPosition) {
  const std::vector<std::string> pieces = {"a",
                                           "bc",
                                           " ",
                                           " ",
                                           " ",
                                           "(",
                                           ")",
                                           "\"",
                                           "“",
                                           "”",
                                           "+",
                                           "-",
                                           "!",
                                           ":",
                                           "^",
                                           "~",
                                           "*",
                                           "?",
                                           "\\",
                                           "[",
                                           "]",
                                           "{",
                                           "}",
                                           " TO ",
                                           "&&",
                                           "||",
                                           "/",
                                           "1.",
                                           "2",
                                           "AND",
                                           "OR",
                                           "NOT",
                                           "日",
                                           "title:",
                                           "\xE6",
                                           "\\u12",
                                           "\t",
                                           "　",
                                           "*:*",
                                           {'\0'},
                                           "99999999999999999999999999999999999999999"};
  std::mt19937 random(1);
  int accepted_strictly = 0;
  for (int round = 0; round < 30000; ++round) {
    std::string text;
    for (size_t length = random() % 12; length > 0; --length) text += pieces[random() % pieces.size()];
    ASSERT_EQ(ErrorOf([&] { ReadLeniently(text); }), "no error") << text;
    const std::string error = ErrorOf([&] { ReadStrictly(text); });
    ASSERT_THAT(error, testing::AnyOf("no error", HasSubstr("syntax error at position"))) << text;
    accepted_strictly += error == "no error";
  }
  EXPECT_GT(accepted_strictly, 1000);
}

}  // namespace
}  // namespace nuthatch::searcher
