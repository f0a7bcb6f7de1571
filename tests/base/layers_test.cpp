// Holds the tree to the list of folders in docs/architecture.md.

#include <gmock/gmock.h>

#include <set>

#include "base/files.h"
#include "base/text.h"

namespace warpgrade {
namespace {

const fs::path kHarness = WARPGRADE_SOURCE_DIR "/harness";

/// The first column of the table under "## Folders".
std::vector<std::string> documented_folders() {
  const std::string page = read_file(kHarness / "../docs/architecture.md");
  std::vector<std::string> folders;
  bool inside = false;
  for (const std::string_view line : split_lines(page)) {
    if (line.starts_with("## ")) inside = line == "## Folders";
    if (inside && line.starts_with("| `")) folders.emplace_back(split(line, '`').at(1));
  }
  return folders;
}

std::set<std::string> folders_included_by(const std::string& folder) {
  constexpr std::string_view kInclude = "#include \"";
  std::set<std::string> included;
  for (const fs::path& file : fs::recursive_directory_iterator(kHarness / folder)) {
    if (file.extension() != ".h" && file.extension() != ".cpp") continue;
    const std::string text = read_file(file);
    for (std::string_view line : split_lines(text)) {
      if (!line.starts_with(kInclude)) continue;
      line.remove_prefix(kInclude.size());
      const std::string first(line.substr(0, line.find('/')));
      // The CUDA headers name each other by relative paths, as students' builds need.
      if (first != folder && first != ".." && fs::is_directory(kHarness / first))
        included.insert(first);
    }
  }
  return included;
}

TEST(Layers, EachFolderIsListedAndIncludesOnlyThoseAboveIt) {
  std::set<std::string> above;
  for (const std::string& folder : documented_folders()) {
    EXPECT_THAT(folders_included_by(folder), ::testing::IsSubsetOf(above)) << folder;
    above.insert(folder);
  }
  for (const fs::path& folder : fs::directory_iterator(kHarness)) {
    EXPECT_TRUE(above.contains(folder.filename())) << folder << " is not in docs/architecture.md";
  }
}

TEST(Layers, ScoringRunsNothingAndReportsReadTheModel) {
  EXPECT_THAT(folders_included_by("score"), ::testing::IsSubsetOf({"base", "model", "lab"}));
  EXPECT_THAT(folders_included_by("report"),
              ::testing::IsSubsetOf({"base", "model", "formats", "store"}));
}

}  // namespace
}  // namespace warpgrade
