#pragma once

#include <algorithm>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {

/// As paths from the checkout's root.
inline Words manual_pages() {
  Words pages{"README.md", "CONTRIBUTING.md", "CHANGELOG.md", "labs/README.md"};
  for (const fs::path& file : fs::recursive_directory_iterator(source_dir() / "docs")) {
    if (file.extension() == ".md") pages.push_back(file.lexically_relative(source_dir()));
  }
  std::ranges::sort(pages);
  return pages;
}

/// What stands between a pair of fences, or of single backticks, where the language is empty.
struct Code {
  std::string language;
  Words lines;
};

inline std::vector<Code> code_in(const std::string& page) {
  const std::string text = read_file(source_dir() / page);
  std::vector<Code> found;
  bool fenced = false;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("```")) {
      fenced = !fenced;
      if (fenced) found.push_back({std::string(line.substr(3))});
    } else if (fenced) {
      found.back().lines.emplace_back(line);
    } else {
      const std::vector<std::string_view> parts = split(line, '`');
      for (size_t i = 1; i < parts.size(); i += 2) found.push_back({"", {std::string(parts[i])}});
    }
  }
  return found;
}

}  // namespace warpgrade::test
