// A case is an expected file and the data files that belong with it: those in its folder or, where
// one folder holds many cases, those that carry its number.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "author/import_parts.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/data_file.h"

namespace warpgrade::author::importing {
namespace {

constexpr int kDeepestCase = 7;

/// The likeliest first: beside expected.raw, output.raw is what some run left behind.
constexpr auto kExpectedWords = std::to_array<std::string_view>(
    {"expected_output", "expected", "answer", "output", "solution", "result", "out"});

/// "12_output.raw" is "12_", "output", "" and ".raw".
struct NameParts {
  std::string prefix;
  std::string word;
  std::string suffix;
  std::string extension;
};

NameParts parts_of(const fs::path& file) {
  constexpr std::string_view kNumbering = "0123456789_-. ";
  const std::string stem = to_lower(file.stem().string());
  const size_t first = std::min(stem.find_first_not_of(kNumbering), stem.size());
  const size_t end = std::max(first, stem.find_last_not_of(kNumbering) + 1);
  return {stem.substr(0, first), stem.substr(first, end - first), stem.substr(end),
          to_lower(file.extension().string())};
}

std::string key_of(const fs::path& file) { return to_lower(file.filename().string()); }

std::vector<fs::path> expected_files(const std::vector<fs::path>& files, const std::string& named) {
  std::vector<fs::path> found;
  if (!named.empty()) {
    std::ranges::copy_if(files, std::back_inserter(found), [&](const fs::path& file) {
      const NameParts parts = parts_of(file);
      return key_of(file) == to_lower(named) || parts.word + parts.extension == to_lower(named);
    });
    return found;
  }
  for (const std::string_view word : kExpectedWords) {
    std::ranges::copy_if(files, std::back_inserter(found),
                         [&](const fs::path& file) { return parts_of(file).word == word; });
    if (!found.empty()) break;
  }
  return found;
}

/// The file's name without the case's number, if it carries that number.
std::optional<std::string> key_within(const fs::path& file, const NameParts& numbered) {
  const NameParts parts = parts_of(file);
  if (parts.prefix != numbered.prefix || !parts.suffix.ends_with(numbered.suffix))
    return std::nullopt;
  const std::string own = parts.suffix.substr(0, parts.suffix.size() - numbered.suffix.size());
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const bool splits_a_number = !own.empty() && !numbered.suffix.empty() && is_digit(own.back()) &&
                               is_digit(numbered.suffix.front());
  if (splits_a_number) return std::nullopt;
  return parts.word + own + parts.extension;
}

std::string case_name(std::string text) {
  const auto is_plain = [](unsigned char c) { return c < 0x80 && std::isalnum(c) != 0; };
  std::ranges::replace_if(text, std::not_fn(is_plain), '-');
  text.erase(0, text.find_first_not_of('-'));
  text.erase(text.find_last_not_of('-') + 1);
  return text.empty() ? "case" : text;
}

/// Cases by the folder that holds them, and the names of their expected files.
struct Groups {
  std::map<fs::path, std::vector<FoundCase>> cases;
  std::map<fs::path, std::map<std::string, size_t>> expected_names;
};

void add_folder(const ImportRequest& request, const fs::path& folder,
                const std::vector<fs::path>& files, Groups& groups) {
  const std::vector<fs::path> expected = expected_files(files, request.expected);
  const bool numbered = std::ranges::any_of(expected, [&](const fs::path& file) {
    const NameParts parts = parts_of(file);
    return !parts.prefix.empty() || parts.suffix != parts_of(expected[0]).suffix;
  });
  if (!numbered) {
    const bool alone = folder == request.course;
    const fs::path group = alone ? folder : folder.parent_path();
    if (alone && (expected.empty() || files.size() == expected.size())) return;
    FoundCase& found =
        groups.cases[group].emplace_back(FoundCase{alone ? "0" : case_name(folder.filename())});
    for (const fs::path& file : files) found.files[key_of(file)] = file;
    for (const fs::path& file : expected) ++groups.expected_names[group][key_of(file)];
    return;
  }
  for (const fs::path& answer : expected) {
    const NameParts number = parts_of(answer);
    FoundCase& found =
        groups.cases[folder].emplace_back(FoundCase{case_name(number.prefix + number.suffix)});
    for (const fs::path& file : files) {
      if (const auto key = key_within(file, number)) found.files[*key] = file;
    }
    ++groups.expected_names[folder][number.word + number.extension];
  }
}

fs::path only_group(const ImportRequest& request, const Groups& groups) {
  if (groups.expected_names.empty()) {
    throw UsageError(
        request.expected.empty()
            ? fmt::format(
                  "{} has no case: no folder in it holds a file such as output.raw beside its "
                  "inputs. If the expected files have another name, give it with --expected",
                  request.course.string())
            : fmt::format("{} has no data file named {}", request.course.string(),
                          request.expected));
  }
  if (groups.expected_names.size() == 1) return groups.expected_names.begin()->first;
  std::string folders;
  for (const auto& [folder, names] : groups.expected_names) folders += "\n  " + folder.string();
  throw UsageError(fmt::format("{} holds several sets of cases; import one of them:{}",
                               request.course.string(), folders));
}

std::string commonest_expected(const std::map<std::string, size_t>& counts) {
  const size_t most =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->second;
  std::vector<std::string> names;
  for (const auto& [name, count] : counts) {
    if (count == most) names.push_back(name);
  }
  if (names.size() == 1) return names[0];
  throw UsageError(fmt::format("any of {} could be the expected file; name it with --expected",
                               fmt::join(names, ", ")));
}

void make_names_unique(std::vector<FoundCase>& cases) {
  std::set<std::string> taken;
  for (FoundCase& found : cases) {
    const std::string wanted = found.name;
    for (int copy = 2; !taken.insert(found.name).second; ++copy) {
      found.name = fmt::format("{}-{}", wanted, copy);
    }
  }
}

}  // namespace

std::vector<fs::path> course_files(const fs::path& folder, int depth) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = key_of(entry.path());
    if (name.starts_with('.') || name == "__macosx" || name == "libwb" || name == "libgputk" ||
        name == "cmakefiles") {
      continue;
    }
    if (entry.is_regular_file(ignored)) {
      files.push_back(entry.path());
    } else if (depth > 0 && entry.is_directory(ignored)) {
      std::ranges::move(course_files(entry.path(), depth - 1), std::back_inserter(files));
    }
  }
  std::ranges::sort(files);
  return files;
}

Layout find_layout(const ImportRequest& request, ImportReport& report) {
  const auto is_named = [&](const fs::path& file) {
    const auto matches = [&](const std::string& name) { return to_lower(name) == key_of(file); };
    return matches(request.expected) || std::ranges::any_of(request.inputs, matches);
  };
  std::map<fs::path, std::vector<fs::path>> by_folder;
  for (const fs::path& file : course_files(request.course, kDeepestCase)) {
    const std::string word = parts_of(file).word;
    const bool is_prose =
        word == "readme" || word == "cmakelists" || word == "license" || word == "description";
    if ((formats::format_of(file) && !is_prose) || is_named(file))
      by_folder[file.parent_path()].push_back(file);
  }
  Groups groups;
  for (const auto& [folder, files] : by_folder) add_folder(request, folder, files, groups);

  Layout layout{.folder = only_group(request, groups)};
  layout.expected = commonest_expected(groups.expected_names[layout.folder]);
  layout.cases = std::move(groups.cases[layout.folder]);
  std::ranges::stable_sort(layout.cases, natural_less, &FoundCase::name);
  make_names_unique(layout.cases);
  report.inferences.push_back(
      {"expected", layout.expected, request.expected.empty() ? "by its name" : "from --expected"});
  return layout;
}

}  // namespace warpgrade::author::importing
