#include "shard/analysis/stem_table.h"

#include <gtest/gtest.h>

#include <set>

#include "base/error.h"

namespace nuthatch::shard {
namespace {

using FormSet = std::set<std::string>;

std::string StemTableOf(const std::vector<std::string>& terms,
                        std::string_view languages = kDefaultStemLanguages) {
  StemTableBuilder builder(languages);
  for (const std::string& term : terms) builder.Add(term);
  return builder.Finish();
}

FormSet FormsIn(const std::string& table, std::string_view word) {
  std::vector<std::string> forms;
  StemTable(table, "stems").AppendForms(word, forms);
  return {forms.begin(), forms.end()};
}

TEST(StemTable, LeadsFromAnyFormToTheOthers) {
  const std::string table =
      StemTableOf({"running", "runs", "runner", "cafés", "книги", "книгой", "max_runs"});
  EXPECT_EQ(FormsIn(table, "runs"), (FormSet{"run", "running", "runs"}));
  EXPECT_EQ(FormsIn(table, "cafe"), (FormSet{"cafe", "cafés"}));
  EXPECT_EQ(FormsIn(table, "книга"), (FormSet{"книг", "книги", "книгой"}));
  EXPECT_EQ(FormsIn(table, "max_run"), FormSet{});
}

TEST(StemTable, CarriesItsOwnLanguages) {
  EXPECT_TRUE(FormsIn(StemTableOf({"kindern"}, "English, german"), "kinder").contains("kindern"));
  EXPECT_FALSE(FormsIn(StemTableOf({"kindern"}), "kinder").contains("kindern"));
  EXPECT_THROW(StemTableBuilder("klingon"), Error);
}

TEST(StemTable, BytesDependOnNeitherOrderNorRepeats) {
  EXPECT_EQ(StemTableOf({"runs", "running", "dogs"}), StemTableOf({"dogs", "running", "runs", "dogs"}));
}

TEST(StemTable, RefusesDamage) {
  const std::string table = StemTableOf({"runs"});
  for (size_t size = 0; size + 4 < table.size(); ++size) {
    EXPECT_THROW(FormsIn(table.substr(0, size), "run"), CorruptError) << size;
  }
}

}  // namespace
}  // namespace nuthatch::shard
