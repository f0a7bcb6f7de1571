#include "base/text.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace warpgrade {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

TEST(Text, SplitsAndTrims) {
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
  EXPECT_THAT(split("a,,b,", ','), ElementsAre("a", "", "b", ""));
  EXPECT_THAT(split_words("  a\tb\n"), ElementsAre("a", "b"));
  EXPECT_THAT(split_lines("a\r\n\nb\rc\n"), ElementsAre("a", "", "b", "c"));
}

TEST(Text, WritesAndOrdersNumbersAsPeopleDo) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1234567), "1,234,567");
  EXPECT_EQ(counted(1, "element"), "1 element");
  EXPECT_EQ(counted(2048, "element"), "2,048 elements");
  EXPECT_TRUE(natural_less("case2", "case10"));
  EXPECT_FALSE(natural_less("case10", "case2"));
  EXPECT_NE(natural_less("01", "1"), natural_less("1", "01"));
}

TEST(Text, SuggestsOnlyCloseWords) {
  const std::vector<std::string> valid{"points", "params", "hand_in", "relative"};
  EXPECT_EQ(nearest_word("pionts", valid), "points");
  EXPECT_EQ(nearest_word("Hand-In", valid), "hand_in");
  EXPECT_EQ(nearest_word("rel", valid), "relative");
  EXPECT_EQ(nearest_word("colour", valid), std::nullopt);
}

TEST(Text, AByteOrderMarkNamesTheEncoding) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBFint\r\n"), "int\r\n");
  EXPECT_EQ(decode_text("\xFF\xFEi\0\x2F\x04"sv), "iЯ");
  EXPECT_EQ(decode_text("\xFE\xFF\0i\x04\x2F"sv), "iЯ");
  EXPECT_EQ(require_text("Ядро", "f"), "Ядро");
}

TEST(Text, NoOtherEncodingIsGuessed) {
  // Words in Windows-1251, CP866, GBK and Windows-1253.
  for (const std::string word :
       {"\xDF\xE4\xF0\xEE", "\x9F\xA4\xE0\xAE", "\xC4\xE3\xBA\xC3", "\xE1\xE2\xE3"}) {
    EXPECT_EQ(decode_text("// " + word), "// " + word);
    EXPECT_THAT([&] { require_text("name\n" + word, "f"); },
                testing::ThrowsMessage<UsageError>(testing::StartsWith("f:2: this is not UTF-8")));
  }
  EXPECT_THROW(require_text("i\0n\0t\0"sv, "f"), UsageError);
  EXPECT_EQ(to_utf8("Я\xDF\xE4!"), "Я\uFFFD\uFFFD!");
}

TEST(Text, MakesAnyBytesPrintable) {
  EXPECT_EQ(printable("a\x1b[31m\xff\r\n\tЯ\r"), "a\\x1b[31m\\xff\n\tЯ\\x0d");
  EXPECT_EQ(printable("\xC2\x9B\xED\xA0\x80"), "\\x9b\\xed\\xa0\\x80");
  EXPECT_EQ(printable_line("Я\nдро", 3), "Я д...");
}

}  // namespace
}  // namespace warpgrade
