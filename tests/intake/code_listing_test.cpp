#include "intake/code_listing.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace warpgrade::intake {
namespace {

using ::testing::HasSubstr;

const std::string kListing =
    "#define N 2\n#include <a.h>\nint t[] = {\n4,\n5};\nint main() {\nf();\n}\n";

TEST(CodeListing, LosesItsLineNumbers) {
  for (const char* gap : {"\t", ". ", "\n"}) {
    std::string text = "1. The program\n";
    int number = 0;
    for (const std::string_view line : split_lines(kListing))
      text.append(std::to_string(++number)).append(gap).append(line) += '\n';
    EXPECT_EQ(split_words(listing_within(text)), split_words(kListing)) << text;
  }
  EXPECT_EQ(listing_within("1\n2\n3\n" + kListing), kListing);
}

TEST(CodeListing, EndsWithItsLastDefinition) {
  const std::string after = "size_t f()\n{\nreturn 1;\n}\n";
  EXPECT_EQ(
      listing_within(kListing + "Right {ok}\n" + after + "k<<<1, 2>>>(t);\nfor (;;) { f(); }\n"),
      kListing + after);
  EXPECT_THAT(listing_within(kListing + "g();\n}\n"), HasSubstr("}\n}\n")) << "a brace too many";
}

TEST(CodeListing, LosesCaptionsAndAutocorrection) {
  EXPECT_EQ(listing_within("int main() {\nПродолжение листинга 1\np→i–;\n}"),
            "int main() {\np->i--;\n}\n");
}

}  // namespace
}  // namespace warpgrade::intake
