// Follows each page of the manual as its reader would: runs the lines of its `sh` blocks in order,
// and applies its `diff` blocks. Each block starts in the reader's home folder. A line must succeed
// unless a table here says otherwise, so a new page or command needs nothing but its fixtures.

#include <gmock/gmock.h>

#include <set>

#include "e2e_learning/manual_pages.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

/// These would rebuild the checkout under the running tests. e2e_install tests the set-up itself.
const std::set<std::string> kNotRun{"scripts/grade lab7", "scripts/test"};

/// The pages on which `grade lab7`, with no class, grades the unfinished starter, and so exits
/// with 1.
const std::set<std::string> kGradeTheStarter{"README.md", "docs/student/checking.md"};

/// What a reader is taken to have, besides the files in fixtures/, and the command that makes it.
const std::map<std::string, std::string> kMadeFixtures{
    {"download.zip", R"(solutions=$SOURCE/labs/histogram/solutions
        cp $solutions/private_bins.cu 'Student A_1_assignsubmission_file_histogram.cu'
        cp $solutions/wrong_missing_barrier.cu 'Student B_2_assignsubmission_file_histogram.cu'
        cmake -E tar cf download.zip --format=zip Student*; rm Student*)"},
    {"results", "grade lab7 --class download.zip --out results"},
    {"lab6", "grade lab7 --class download.zip --out lab6"},
    {"course.seed", "echo spring >course.seed"},
    {"warpgrade", "ln -s $SOURCE warpgrade"},
};

struct Promise {
  std::string page;
  std::string file;
  std::string text;
};

/// What pages promise in words. A path that a page spells out is looked for anyway.
const std::vector<Promise> kPromises{
    {"README.md", "lab7/histogram.cu", "wbSolution"},
    {"README.md", "demo/feedback/private_bins.cu.txt", "100/100"},
    {"README.md", "results/feedback/Student B.txt", "shared-race"},
    {"README.md", "labs/my-lab/lab.yaml", "cases:"},
    {"README.md", "my-lab-handout.zip", "my-lab.ipynb"},
    {"docs/author/writing-a-lab.md", "results/feedback/ada.txt", "100/100"},
    {"docs/author/writing-a-lab.md", "results/feedback/bo.txt", "out-of-bounds"},
    {"docs/instructor/ci.md", "autograder.zip", "run_autograder"},
    {"docs/instructor/classes.md", "results/gradebook.csv", "Student B,5.45"},
    {"docs/instructor/classes.md", "merged/grades.csv", "Student A"},
    {"docs/instructor/classes.md", "merged/grades.csv", "Student B"},
    {"docs/instructor/reports.md", "results/gradebook.csv", "Student B,5.45"},
    {"docs/instructor/term.md", "lab7/gradebook.csv", "Student B,5.45"},
    {"docs/instructor/term.md", "term/grades.csv", "Student A"},
};

class Reader {
 public:
  explicit Reader(std::string page) : page_(std::move(page)) {
    home.environment["PATH"] = grade_path().parent_path().string() + ":" + std::getenv("PATH");
    home.environment["HOME"] = home.path();
    home.environment["SOURCE"] = source_dir();
  }

  void follow() {
    const std::vector<Code> codes = code_in(page_);
    for (const Code& code : codes) {
      if (code.language == "sh") run_block(code.lines);
      if (code.language == "diff") apply_diff(code.lines);
      if (code.language == "yaml") compare_with_draft(code.lines);
      if (testing::Test::HasFailure()) return;
    }
    for (const Code& code : codes) {
      for (const std::string& line : code.lines) look_for_paths(line);
    }
  }

  Workspace home;

 private:
  void run_block(const Words& lines) {
    std::string folder = ".";
    for (const std::string& line : lines) {
      const std::string command(trim(line.substr(0, line.find("# "))));
      if (command.empty() || kNotRun.contains(command)) continue;
      const bool needs_slurm = command.find(" --slurm") != std::string::npos;
      // .ci/run starts one.
      if (needs_slurm && std::getenv("WARPGRADE_TEST_SLURM") == nullptr) continue;
      provide_fixtures(command);
      const Outcome outcome = home.run({"bash", "-ec", "cd " + folder + "; " + command});
      ASSERT_EQ(outcome.status, status_of(command)) << command << '\n' << outcome;
      if (const size_t at = command.find("&& cd "); at != std::string::npos)
        folder = command.substr(at + 6);
    }
  }

  int status_of(const std::string& command) const {
    return kGradeTheStarter.contains(page_) && command.starts_with("grade lab7") &&
           command.find("--out") == std::string::npos;
  }

  /// Only those that it reads, since a stray source file or result would change what it does.
  void provide_fixtures(const std::string& command) {
    std::string_view previous;
    for (std::string_view word : split_words(command)) {
      if (word.starts_with("~/")) word.remove_prefix(2);
      if (previous != "--out") provide(std::string(word.substr(0, word.find('/'))));
      previous = word;
    }
  }

  void provide(const std::string& name) {
    if (name.empty() || fs::exists(home.path() / name)) return;
    const fs::path stored = source_dir() / "tests/e2e_learning/fixtures" / name;
    if (const auto made = kMadeFixtures.find(name); made != kMadeFixtures.end()) {
      if (made->second.starts_with("grade ")) provide_fixtures(made->second);
      const Outcome outcome = home.run({"bash", "-ec", made->second});
      ASSERT_EQ(outcome.status, 0) << name << '\n' << outcome;
    } else if (std::error_code too_long; fs::exists(stored, too_long)) {
      fs::copy(stored, home.path() / name, fs::copy_options::recursive);
    }
  }

  void apply_diff(const Words& lines) const {
    struct Edit {
      std::string file, before, after;
    };
    std::vector<Edit> edits;
    for (const std::string& line : lines) {
      if (line.starts_with("--- ")) {
        edits.push_back({line.substr(4)});
        continue;
      }
      if (line.front() != '+') edits.back().before += line.substr(1) + "\n";
      if (line.front() != '-') edits.back().after += line.substr(1) + "\n";
    }
    for (const auto& [file, before, after] : edits) {
      std::string text = home.read(file);
      const size_t at = text.find(before);
      ASSERT_NE(at, std::string::npos) << file << " has no " << before;
      home.write(file, text.replace(at, before.size(), after));
    }
  }

  /// YAML that follows the drafting of a lab shows that draft.
  void compare_with_draft(const Words& lines) const {
    if (!fs::exists(home.path() / "labs")) return;
    const std::string draft =
        read_file(fs::directory_iterator(home.path() / "labs")->path() / "lab.yaml");
    for (const std::string& line : lines) EXPECT_THAT(draft, HasSubstr(line));
  }

  /// Such as results/index.html: any path into a folder that is there by now.
  void look_for_paths(const std::string& line) const {
    for (std::string_view word : split_words(line)) {
      if (word.ends_with(',') || word.ends_with('.')) word.remove_suffix(1);
      const fs::path path(word);
      if (!path.has_parent_path() || path.is_absolute()) continue;
      if (!fs::is_directory(home.path() / *path.begin())) continue;
      EXPECT_TRUE(fs::exists(home.path() / path) || fs::exists(source_dir() / path)) << path;
    }
  }

  std::string page_;
};

Words pages_with_commands() {
  Words pages = manual_pages();
  std::erase_if(pages, [](const std::string& page) {
    return std::ranges::count(code_in(page), "sh", &Code::language) == 0;
  });
  return pages;
}

void expect_handout_to_grade_its_public_cases(const Workspace& home) {
  ASSERT_EQ(home.run({"cmake", "-E", "tar", "xf", "squared-error-handout.zip"}).status, 0);
  const Outcome outcome = home.grade_json(
      {"squared-error-handout/labs/squared-error", "labs/squared-error/solutions/right.cu"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.submission()["score"], 90);
  EXPECT_EQ(outcome.submission()["tests"].size(), 3);
}

class ManualPage : public testing::TestWithParam<std::string> {};

TEST_P(ManualPage, ItsCommandsDoWhatItSays) {
  Reader reader(GetParam());
  reader.follow();
  if (HasFailure()) return;
  for (const auto& [page, file, text] : kPromises) {
    if (page != GetParam()) continue;
    EXPECT_THAT(reader.home.read(file), HasSubstr(text)) << file;
  }
  if (GetParam() == "docs/author/writing-a-lab.md")
    expect_handout_to_grade_its_public_cases(reader.home);
}

INSTANTIATE_TEST_SUITE_P(Manual, ManualPage, testing::ValuesIn(pages_with_commands()),
                         [](const auto& page) {
                           std::string name = fs::path(page.param).replace_extension();
                           std::ranges::replace_if(
                               name, [](char letter) { return std::isalnum(letter) == 0; }, '_');
                           return name;
                         });

}  // namespace
}  // namespace warpgrade::test
