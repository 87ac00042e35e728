#include "base/quoting.h"

#include <gtest/gtest.h>

namespace nuthatch {
namespace {

TEST(Quoting, JsonIsInertInAScriptElementAndOnATerminal) {
  EXPECT_EQ(JsonString("</script>\"\\\x1B\xFF é"), R"("\u003c/script>\"\\\u001b� é")");
}

TEST(Quoting, ACsvCellIsNeverAFormula) {
  EXPECT_EQ(CsvCell("say \"hi\", twice"), R"("say ""hi"", twice")");
  for (const std::string start : {"=", "+", "-", "@", " =", "\t", "\r"}) {
    EXPECT_EQ(CsvCell(start + "1"), "\"'" + start + "1\"");
  }
}

}  // namespace
}  // namespace nuthatch
