// The parts of lab.yaml that say what a run is worth, and what the example solutions should get.

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lab/measures.h"
#include "lab/spec_sections.h"
#include "lab/spelling.h"
#include "lab/vocabulary.h"
#include "source/file.h"

namespace warpgrade::lab {
namespace {

/// A Formula or a Condition.
template <class Expression>
Expression read_expression(const SpecNode& node) {
  const std::string text = node.text();
  try {
    return Expression(text);
  } catch (const UsageError& error) {
    node.fail(error.what());
  }
}

void check_names(const SpecNode& node, const std::vector<std::string>& used, const Values& values,
                 const Case& test) {
  for (const std::string& name : used) {
    if (values.contains(name)) continue;
    std::vector<std::string_view> known;
    for (const auto& entry : values) known.push_back(entry.first);
    node.fail(fmt::format("for the case '{}', {}", test.name,
                          unknown_word("counter or numeric parameter", name, known)));
  }
}

/// The one of `items` that `node` names.
template <class Item>
Item& item_named(const SpecNode& node, std::string_view what, std::vector<Item>& items) {
  const std::string name = node.text();
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found != items.end()) return *found;
  std::vector<std::string_view> known(items.size());
  std::ranges::transform(items, known.begin(), &Item::name);
  node.fail(unknown_word(what, name, known));
}

void read_findings(const SpecNode& section, Lab& lab) {
  section.allow_keys(kKindNames);
  for (const SpecNode& node : section.members()) {
    const Kind kind = *kind_named(node.key());
    if (kind == Kind::unsupported)
      node.fail("'unsupported' is no student's fault, and has no cost");
    node.allow_keys(kFindingKeys);
    FindingPolicy& policy = lab.findings[kind];
    if (const auto severity = node.find("severity")) {
      policy.severity = severity->choice<Severity>(kSeverityWords);
    }
    if (const auto cost = node.find("cost")) {
      policy.cost = cost->share();
      if (*policy.cost > 1) cost->fail("'cost' is a share of a test's points, from 0 to 100%");
    }
  }
}

Condition read_kernel_work(const SpecNode& root, const Lab& lab) {
  const std::optional<SpecNode> node = root.find("kernel_work");
  if (!node || node->text() == "none") return {};
  auto condition = read_expression<Condition>(*node);
  for (const Case& test : lab.cases) {
    check_names(*node, condition.names(), run_values(test, {}, {}), test);
  }
  return condition;
}

Rule read_rule(const SpecNode& node, Lab& lab, UniqueNames& names) {
  node.allow_keys(kRuleKeys);
  Rule rule;
  rule.name = names.read(node.at("name"));
  rule.about = node.text_or("about");
  rule.hint = node.text_or("hint");
  rule.points = node.at("points").number();
  rule.require = read_expression<Condition>(node.at("require"));
  UniqueNames cases;
  for (const SpecNode& item : node.at("cases").items()) {
    const Case& test = item_named(item, "case", lab.cases);
    if (test.backend == Backend::gpu) {
      item.fail(
          fmt::format("counters come from the virtual GPU, which does not run '{}'", test.name));
    }
    check_names(node.at("require"), rule.require.names(), run_values(test, {}, {}), test);
    rule.cases.push_back(cases.read(item));
  }
  if (rule.cases.empty()) node.at("cases").fail("a rule needs at least one case");
  return rule;
}

double read_work(const SpecNode& parent, std::string_view key, const Case& test) {
  const std::optional<SpecNode> node = parent.find(key);
  if (!node) return 0;
  const auto formula = read_expression<Formula>(*node);
  const Values values = parameter_values(test);
  check_names(*node, formula.names(), values, test);
  return formula.value(values);
}

SpeedTest read_speed_test(const SpecNode& node, const SpecNode& root, const Lab& lab,
                          UniqueNames& names) {
  node.allow_keys(kSpeedKeys);
  if (lab.generator.empty()) node.fail("timed runs need fresh inputs, and so a 'generator'");
  SpeedTest speed;
  speed.test = read_case(node, root, lab, names);
  speed.test.backend = Backend::gpu;
  speed.name = speed.test.name;
  speed.points = speed.test.points = node.number_or("points", 0);
  const std::optional<SpecNode> outputs = node.find("outputs");
  speed.outputs = outputs ? read_outputs(*outputs, lab) : lab.outputs;
  if (speed.points > 0 || node.find("baseline")) {
    speed.baseline = existing_path(node.at("baseline"), lab.folder);
  }
  speed.baseline_name = node.text_or("baseline_name", speed.baseline.stem().string());
  if (const auto share = node.find("zero_at")) speed.zero_at = share->share();
  if (const auto share = node.find("full_at")) speed.full_at = share->share();
  if (speed.zero_at >= speed.full_at) node.fail("'zero_at' must be below 'full_at'");
  if (const auto time = node.find("host_seconds")) speed.host_seconds = time->seconds();
  speed.bytes = read_work(node, "bytes", speed.test);
  speed.flops = read_work(node, "flops", speed.test);
  speed.flips = read_work(node, "flips", speed.test);
  return speed;
}

void read_solutions(const SpecNode& root, Lab& lab) {
  for (const fs::path& path : entries_of(lab.folder / "solutions")) {
    const std::string name = path.filename().string();
    if (fs::is_directory(path) || source::is_source_name(name)) {
      lab.solutions.push_back({name, path});
    }
  }
  UniqueNames files;
  for (const SpecNode& node : root.items("solutions")) {
    node.allow_keys(kSolutionKeys);
    files.read(node.at("file"));
    Solution& solution = item_named(node.at("file"), "entry of solutions/", lab.solutions);
    if (const auto kind = node.find("finding")) solution.finding = kind->choice<Kind>(kKindNames);
    for (const SpecNode& rule : node.items("misses")) {
      solution.misses.push_back(item_named(rule, "rule", lab.rules).name);
    }
    solution.backend = node.choice_or("backend", kBackendWords, Backend::any);
  }
}

LibraryPolicy read_library_use(const std::optional<SpecNode>& given) {
  std::array<std::string_view, kLibraryRows.size()> names;
  std::ranges::transform(kLibraryRows, names.begin(), &LibraryRow::name);
  if (given) given->allow_keys(names);
  LibraryPolicy policy{};
  std::ranges::transform(kLibraryRows, policy.begin(), [&](const LibraryRow& row) {
    return given ? given->choice_or(row.name, kLibraryUseWords, row.usual) : row.usual;
  });
  return policy;
}

}  // namespace

void read_scoring(const SpecNode& root, Lab& lab) {
  if (const auto findings = root.find("findings")) read_findings(*findings, lab);
  lab.needs_kernels = root.text_or("kernel_work") != "none";
  lab.library_use = read_library_use(root.find("library_use"));
  lab.kernel_work = read_kernel_work(root, lab);
  UniqueNames rules;
  for (const SpecNode& node : root.items("rules")) lab.rules.push_back(read_rule(node, lab, rules));
  UniqueNames speed_tests;
  for (const SpecNode& node : root.items("speed")) {
    lab.speed.push_back(read_speed_test(node, root, lab, speed_tests));
  }
  read_solutions(root, lab);
}

}  // namespace warpgrade::lab
