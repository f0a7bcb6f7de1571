// Keeps the manual true. Its walk-through for lab authors is followed in e2e_author.

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages{source_dir() / "README.md", source_dir() / "CONTRIBUTING.md",
                              source_dir() / "CHANGELOG.md"};
  for (const fs::path& file : fs::recursive_directory_iterator(source_dir() / "docs")) {
    if (file.extension() == ".md") pages.push_back(file);
  }
  return pages;
}

/// The lines of a page's `sh` blocks that call grade, without their comments.
Words grade_commands_in(const fs::path& page) {
  const std::string text = read_file(page);
  Words commands;
  bool inside = false;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("```")) inside = line == "```sh";
    if (inside && line.starts_with("grade "))
      commands.emplace_back(line.substr(0, line.find(" #")));
  }
  return commands;
}

TEST(Manual, ItsTablesAreTheCodesOwn) {
  Workspace here;
  here.environment["GRADE"] = grade_path();
  const Outcome outcome = here.run({source_dir() / "scripts/update-docs", "--check"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(Manual, TheStudentsCommandsRun) {
  Workspace here;
  here.environment["PATH"] = grade_path().parent_path().string() + ":" + std::getenv("PATH");
  const Words commands = grade_commands_in(source_dir() / "docs/student/checking.md");
  ASSERT_FALSE(commands.empty());
  for (const std::string& command : commands) {
    const Outcome outcome = here.run({"sh", "-c", command});
    const bool grades_the_starter = command.starts_with("grade lab7");
    EXPECT_EQ(outcome.status, grades_the_starter ? 1 : 0) << command << '\n' << outcome;
  }
}

TEST(Manual, EveryCommandHasOnlyOptionsThatExist) {
  const std::string options = Workspace().grade({"manual", "--table", "options"}).out;
  for (const fs::path& page : manual_pages()) {
    for (const std::string& command : grade_commands_in(page)) {
      for (const std::string_view word : split_words(command)) {
        if (word == "--") break;
        if (!word.starts_with("--")) continue;
        const std::string start = "| `" + std::string(word);
        EXPECT_TRUE(options.find(start + " ") != options.npos ||
                    options.find(start + "`") != options.npos)
            << page << ": " << command;
      }
    }
  }
}

TEST(Manual, EveryLinkLeadsToAFile) {
  for (const fs::path& page : manual_pages()) {
    const std::string text = read_file(page);
    for (size_t at = 0; (at = text.find("](", at)) != text.npos;) {
      at += 2;
      const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
      if (target.starts_with("http")) continue;
      EXPECT_TRUE(fs::exists(page.parent_path() / target)) << page << ": " << target;
    }
  }
}

}  // namespace
}  // namespace warpgrade::test
