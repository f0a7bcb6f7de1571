#include "author/student_kit.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"

namespace warpgrade::author {
namespace {

using Blanks = std::vector<std::pair<std::string_view, std::string>>;

std::string filled_in(const fs::path& name, const Blanks& blanks) {
  std::string text = read_file(share_dir() / "student-kit" / name);
  for (const auto& [blank, value] : blanks) {
    for (size_t at = 0; (at = text.find(blank, at)) != std::string::npos; at += value.size()) {
      text.replace(at, blank.size(), value);
    }
  }
  return text;
}

std::string json_string(const std::string& text) { return nlohmann::json(to_utf8(text)).dump(); }

/// A starter of several files is edited as files, and the cell only grades them.
std::string work_cell(const lab::Lab& lab) {
  if (lab.assignment.starter.size() > 1) return fmt::format("!grade {} .", lab.name);
  if (lab.assignment.starter.empty()) return fmt::format("%%grade {}\n// Your program\n", lab.name);
  return fmt::format("%%grade {} {}\n{}", lab.name, lab.assignment.starter[0].name,
                     decode_text(lab.assignment.starter[0].bytes));
}

}  // namespace

void add_student_kit(const lab::Lab& lab, Handout& handout) {
  const std::string statement =
      lab.statement.empty() ? fmt::format("# {}\n", lab.title)
                            : require_text(read_file(lab.statement), lab.statement.string());
  const Blanks names{
      {"@LAB@", lab.name},
      {"@WORK@", lab.assignment.starter.size() == 1 ? lab.assignment.starter[0].name : "."}};
  handout.files["README.md"] = statement + filled_in("checking.md", names);
  // Hidden, since grade looks for no submission in a hidden folder.
  for (const std::string name :
       {"devcontainer/Dockerfile", "devcontainer/devcontainer.json", "vscode/tasks.json",
        "warpgrade/grade_magic.py", "warpgrade/install"}) {
    handout.files["." + name] = filled_in(name, names);
  }
  handout.files[".warpgrade/.gitattributes"] = filled_in("warpgrade/gitattributes", {});
  handout.files[lab.name + ".ipynb"] = filled_in(
      "notebook.ipynb",
      {{"\"@CELL@\"", json_string(work_cell(lab))}, {"\"@STATEMENT@\"", json_string(statement)}});
}

void add_installation_source(const std::string& source, Handout& handout) {
  if (source.find("://") != std::string::npos || source.starts_with("git@")) {
    handout.files[".warpgrade/source"] = source + '\n';
    return;
  }
  std::set<fs::path> platforms;
  std::error_code ignored;
  for (const fs::path& file : fs::recursive_directory_iterator(source, ignored)) {
    // The package `warpgrade` stays behind: it holds labs, with their solutions.
    const bool is_core = file.filename().string().starts_with("warpgrade-core-");
    if (!fs::is_regular_file(file) || !(is_core || file.filename() == "repodata.json")) continue;
    handout.files[".warpgrade/channel" / file.lexically_relative(source)] = read_file(file);
    if (is_core) platforms.insert(file.parent_path().filename());
  }
  if (platforms.empty()) {
    throw UsageError(fmt::format(
        "--from needs an address, or the folder that 'scripts/package conda' makes; {} is neither",
        source));
  }
  for (const auto& [platform, users] :
       {std::pair{"linux-64", "most PCs and Colab"}, {"linux-aarch64", "most Macs"}}) {
    if (platforms.contains(platform)) continue;
    handout.left_out.push_back(
        fmt::format("Warpgrade for {}, since {} has no {} package", users, source, platform));
  }
}

}  // namespace warpgrade::author
