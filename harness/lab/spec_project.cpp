// The parts of lab.yaml that say what is built: sources, flags, functions and settings.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "lab/spec_sections.h"
#include "source/constants.h"
#include "source/starter_functions.h"

namespace warpgrade::lab {
namespace {

void add_files_below(const fs::path& top, const fs::path& folder,
                     std::vector<source::SourceFile>& files) {
  for (const fs::path& entry : entries_of(folder)) {
    if (fs::is_regular_file(entry))
      files.push_back({entry.lexically_relative(top), read_file(entry)});
    if (fs::is_directory(entry)) add_files_below(top, entry, files);
  }
}

std::vector<source::SourceFile> files_below(const fs::path& folder) {
  std::vector<source::SourceFile> files;
  add_files_below(folder, folder, files);
  return files;
}

/// Paths within a submission, with '/'.
std::vector<std::string> read_paths(const SpecNode& root, std::string_view key) {
  std::vector<std::string> paths;
  for (const SpecNode& node : root.items(key)) {
    std::string text = node.text();
    std::ranges::replace(text, '\\', '/');
    const std::string path = source::below_root({}, text);
    if (path.starts_with('/') || path == ".." || path.starts_with("../")) {
      node.fail(fmt::format("'{}' lies outside the submission", printable_line(text)));
    }
    paths.push_back(path);
  }
  return paths;
}

/// Takes `-DNAME` for NAME, as it is copied from a Makefile.
std::vector<std::string> read_flags(const SpecNode& root, std::string_view key,
                                    std::string_view flag) {
  std::vector<std::string> values;
  for (const SpecNode& node : root.items(key)) {
    const std::string text = node.text();
    const std::string value = text.substr(text.starts_with(flag) ? flag.size() : 0);
    const std::string name = value.substr(0, value.find('='));
    if (name.empty() || name.find_first_of(" \t\n/,") != std::string::npos) {
      node.fail(
          fmt::format("'{}' is not one name; write a list such as [a, b]", printable_line(text)));
    }
    values.push_back(value);
  }
  return values;
}

void read_starter_functions(const SpecNode& root, source::Assignment& assignment) {
  for (const SpecNode& node : root.items("from_starter")) {
    if (!source::defines_function(assignment.starter, node.text())) {
      node.fail(
          fmt::format("no file in starter/ defines a function '{}'", printable_line(node.text())));
    }
    assignment.project.starter_functions.push_back(node.text());
  }
  if (assignment.project.starter_functions.empty()) return;
  std::ranges::copy_if(assignment.starter, std::back_inserter(assignment.project.starter),
                       [&](const source::SourceFile& file) {
                         return std::ranges::any_of(assignment.project.starter_functions,
                                                    [&](const std::string& name) {
                                                      return source::defines_function({file}, name);
                                                    });
                       });
}

}  // namespace

void read_assignment(const SpecNode& root, Lab& lab) {
  source::Assignment& assignment = lab.assignment;
  assignment.starter = files_below(lab.folder / "starter");
  assignment.supplied = files_below(lab.folder / "supplied");
  assignment.checks_itself = lab.run.outlet == Outlet::own_check;
  assignment.hand_in = root.texts("hand_in");
  assignment.functions = root.texts("function");
  assignment.sources = read_paths(root, "sources");
  assignment.project.include_folders = read_paths(root, "include");
  assignment.project.defines = read_flags(root, "defines", "-D");
  assignment.project.libraries = read_flags(root, "libraries", "-l");
  read_starter_functions(root, assignment);
}

void read_settings(const SpecNode& parent, Case& test) {
  const std::optional<SpecNode> settings = parent.find("set");
  if (!settings) return;
  for (const SpecNode& node : settings->members()) {
    if (const auto fault = source::fault_in_setting(node.key(), node.text())) node.fail(*fault);
    test.set[node.key()] = node.text();
  }
}

}  // namespace warpgrade::lab
