// Keeps the manual's tables, options and links true. commands_test.cpp runs its commands.

#include <gmock/gmock.h>

#include "e2e_learning/manual_pages.h"

namespace warpgrade::test {
namespace {

TEST(Manual, ItsTablesAreTheCodesOwn) {
  Workspace here;
  here.environment["GRADE"] = grade_path();
  const Outcome outcome = here.run({source_dir() / "scripts/update-docs", "--check"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(Manual, ACommandInASentenceHasOnlyOptionsThatItTakes) {
  const Workspace here;
  for (const std::string& page : manual_pages()) {
    for (const Code& code : code_in(page)) {
      if (!code.language.empty() || !code.lines.front().starts_with("grade ")) continue;
      const std::vector<std::string_view> words = split_words(code.lines.front());
      for (const std::string_view word : words) {
        if (word == "--") break;
        if (!word.starts_with("--")) continue;
        const std::string help = here.grade({std::string(words.at(1)), "--help"}).out;
        EXPECT_THAT(help, testing::HasSubstr("\n  " + std::string(word) + " ")) << page;
      }
    }
  }
}

/// As GitHub makes them.
Words anchors_of(const fs::path& page) {
  const std::string text = to_lower(read_file(page));
  Words anchors;
  for (const std::string_view line : split_lines(text)) {
    if (!line.starts_with('#')) continue;
    std::string anchor(line.substr(line.find(' ') + 1));
    std::ranges::replace(anchor, ' ', '-');
    std::erase_if(anchor, [](unsigned char c) { return c != '-' && c != '_' && !std::isalnum(c); });
    anchors.push_back(anchor);
  }
  return anchors;
}

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
  for (const std::string& name : manual_pages()) {
    const fs::path page = source_dir() / name;
    const std::string text = read_file(page);
    for (size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
      at += 2;
      const std::string link = text.substr(at, text.find(')', at) - at);
      if (link.starts_with("http")) continue;
      const size_t mark = link.find('#');
      const fs::path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      ASSERT_TRUE(fs::exists(target)) << name << ": " << link;
      if (mark == std::string::npos) continue;
      EXPECT_THAT(anchors_of(target), testing::Contains(link.substr(mark + 1))) << name;
    }
  }
}

}  // namespace
}  // namespace warpgrade::test
