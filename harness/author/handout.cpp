#include "author/handout.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <utility>

#include "author/student_kit.h"
#include "base/error.h"
#include "base/text.h"
#include "lab/case_data.h"
#include "lab/program_files.h"

namespace warpgrade::author {
namespace {

constexpr uintmax_t kLargestPackedCase = 64 << 20;

/// Adds a public case's files, unless they are too large.
bool pack_case(const lab::Lab& lab, const lab::Case& test, Handout& handout) {
  const lab::CaseData data = lab::case_data(lab, test);
  std::map<fs::path, fs::path> files;
  uintmax_t bytes = 0;
  for (const auto& [kind, paths] :
       {std::pair("datasets", data.inputs), std::pair("expected", data.expected),
        std::pair("expected", data.bounds)}) {
    for (const fs::path& path : paths) {
      if (path.empty()) continue;
      files[fs::path(kind) / lab.name / test.name / path.filename()] = path;
      bytes += fs::file_size(path);
    }
  }
  if (bytes > kLargestPackedCase) return false;
  for (const auto& [name, path] : files) handout.files[name] = read_file(path);
  // A case with no file still needs its folder.
  if (files.empty()) handout.files[fs::path("datasets") / lab.name / test.name / ".keep"];
  return true;
}

YAML::Node without_items(const YAML::Node& list, const auto& unwanted) {
  YAML::Node kept(YAML::NodeType::Sequence);
  const auto consider = [&](const YAML::Node& item) {
    if (!unwanted(item)) kept.push_back(YAML::Clone(item));  // the list is about to be replaced
  };
  // A single value stands for a list of one.
  if (!list.IsSequence()) consider(list);
  for (size_t i = 0; list.IsSequence() && i < list.size(); ++i) consider(list[i]);
  return kept;
}

std::string public_spec(const lab::Lab& lab, const std::set<std::string>& packed) {
  YAML::Node spec = YAML::Load(lab.spec);
  for (const char* key : {"generator", "reference", "solutions", "speed"}) spec.remove(key);
  const auto not_packed = [&](const YAML::Node& name) {
    return !packed.contains(std::string(trim(name.Scalar())));
  };
  if (std::as_const(spec)["cases"]) {
    spec["cases"] = without_items(spec["cases"],
                                  [&](const YAML::Node& test) { return not_packed(test["name"]); });
  }
  if (!lab.rules.empty()) {
    spec["rules"] = without_items(spec["rules"], [&](YAML::Node rule) {
      rule["cases"] = without_items(rule["cases"], not_packed);
      return rule["cases"].size() == 0;
    });
  }
  if (lab.outputs.empty()) return YAML::Dump(spec) + '\n';
  spec["outputs"] = without_items(spec["outputs"], [](const YAML::Node&) { return false; });
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    const fs::path& checker = lab.outputs[i].checker;
    if (!checker.empty()) spec["outputs"][i]["checker"] = checker.filename().string();
  }
  return YAML::Dump(spec) + '\n';
}

}  // namespace

Handout make_handout(const lab::Lab& lab) {
  Handout handout;
  std::set<std::string> packed;
  for (const lab::Case& test : lab.cases) {
    if (test.secret) {
      handout.left_out.push_back(fmt::format("the case {}, which is secret", test.name));
    } else if (pack_case(lab, test, handout)) {
      packed.insert(test.name);
    } else {
      handout.left_out.push_back(fmt::format("the case {}, which is over 64 MiB", test.name));
    }
  }
  if (packed.empty()) throw UsageError(fmt::format("{} has no public case to hand out", lab.name));
  handout.cases = packed.size();
  if (!lab.speed.empty()) {
    handout.left_out.emplace_back("the speed tests, whose baselines are solutions");
  }

  const fs::path folder = fs::path("labs") / lab.name;
  add_student_kit(lab, handout);
  handout.files[folder / "lab.yaml"] = public_spec(lab, packed);
  if (!lab.statement.empty()) handout.files[folder / "statement.md"] = read_file(lab.statement);
  for (const auto& [kind, files] :
       {std::pair("starter", &lab.assignment.starter), {"supplied", &lab.assignment.supplied}}) {
    for (const auto& [name, bytes] : *files)
      handout.files[name] = handout.files[folder / kind / name] = bytes;
  }
  for (const lab::Output& output : lab.outputs) {
    if (output.checker.empty()) continue;
    for (const auto& [name, bytes] : lab::files_of_program(output.checker)) {
      if (!name.starts_with("../")) handout.files.emplace(folder / name, bytes);
    }
  }
  return handout;
}

}  // namespace warpgrade::author
