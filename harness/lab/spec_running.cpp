// The parts of lab.yaml that say how a submission is run: files, comparisons, limits and cases.

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/data_file.h"
#include "lab/case_data.h"
#include "lab/pattern.h"
#include "lab/spec_sections.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {
namespace {

DataType usual_type(const std::string& file) {
  const formats::Format format = formats::format_of(file).value_or(formats::Format::text);
  if (format == formats::Format::text) return DataType::text;
  return format == formats::Format::image ? DataType::image : DataType::float32;
}

std::vector<Input> read_inputs(const SpecNode& root) {
  std::vector<Input> inputs;
  UniqueNames files;
  for (const SpecNode& node : root.items("inputs")) {
    node.allow_keys(kInputKeys);
    const std::string file = files.read(node.at("file"));
    inputs.push_back({file, node.choice_or("type", kTypeWords, usual_type(file))});
  }
  return inputs;
}

/// The keys that belong to one comparison.
constexpr auto kCompareOptions = std::to_array<std::pair<std::string_view, Compare>>({
    {"absolute", Compare::tolerance},
    {"relative", Compare::tolerance},
    {"bounds", Compare::bounds},
    {"levels", Compare::image},
    {"checker", Compare::checker},
});

/// An option implies its comparison, and must not contradict another.
Compare read_compare(const SpecNode& node, DataType type) {
  std::optional<Compare> compare;
  if (const auto named = node.find("compare")) compare = named->choice<Compare>(kCompareWords);
  for (const auto& [key, owner] : kCompareOptions) {
    const std::optional<SpecNode> option = node.find(key);
    if (!option) continue;
    if (compare.value_or(owner) != owner) {
      option->fail(fmt::format("'{}' goes with 'compare: {}', not '{}'", key, name_of(owner),
                               name_of(*compare)));
    }
    compare = owner;
  }
  if (compare) return *compare;
  // Exact floats would fail honest work, so that is never assumed.
  if (type == DataType::float32 || type == DataType::float64) {
    node.fail("say how these floats compare, such as 'relative: 1e-5' or 'compare: exact'");
  }
  return type == DataType::image ? Compare::image : Compare::exact;
}

void check_output(const SpecNode& node, const Output& output) {
  const bool text = output.type == DataType::text;
  if (!text && usual_type(output.file) == DataType::text) {
    node.fail(
        fmt::format("an output of type {} needs a .raw, .csv, .tsv, .npy or .ppm file; with "
                    "'type: text', numbers still compare by value",
                    name_of(output.type)));
  }
  const bool needs_numbers = output.compare == Compare::bounds || output.compare == Compare::image;
  if ((needs_numbers && text) || (output.compare == Compare::lines && !text)) {
    node.fail(fmt::format("'compare: {}' does not apply to 'type: {}'", name_of(output.compare),
                          name_of(output.type)));
  }
  if (output.compare == Compare::tolerance && !node.find("absolute") && !node.find("relative")) {
    node.fail("'compare: tolerance' needs 'absolute', 'relative' or both");
  }
}

Limits read_limits(const SpecNode& parent, Limits limits) {
  const std::optional<SpecNode> node = parent.find("limits");
  if (!node) return limits;
  node->allow_keys(kLimitKeys);
  const auto read = [&]<class T>(std::string_view key, T (SpecNode::*as)() const, T& limit) {
    const std::optional<SpecNode> value = node->find(key);
    if (!value) return;
    limit = ((*value).*as)();
    if (limit == 0) value->fail(fmt::format("'{}' must be above zero", key));
  };
  read("instructions", &SpecNode::count, limits.instructions);
  limits.instructions_are_limit |= node->find("instructions").has_value();
  read("time", &SpecNode::seconds, limits.seconds);
  read("memory", &SpecNode::bytes, limits.memory_bytes);
  read("output", &SpecNode::bytes, limits.output_bytes);
  return limits;
}

int read_devices(const SpecNode& root, const Lab& lab) {
  const std::optional<SpecNode> node = root.find("devices");
  if (!node) return 1;
  const uint64_t count = node->whole_number();
  if (count < 1 || count > kMostDevices)
    node->fail(fmt::format("'devices' must be from 1 to {}", kMostDevices));
  if (lab.language != Language::cuda) node->fail("'devices' is only for a CUDA lab");
  return static_cast<int>(count);
}

void read_params(const SpecNode& parent, Case& test) {
  static const Values measured = run_values({}, {}, {});
  const std::optional<SpecNode> params = parent.find("params");
  if (!params) return;
  for (const SpecNode& param : params->members()) {
    if (measured.contains(param.key())) {
      param.fail(
          fmt::format("'{}' is a counter's name; call the parameter something else", param.key()));
    }
    test.params[param.key()] = param.text();
  }
}

/// FNV-1a. Committed cases come from it, so it never changes.
uint64_t seed_from_name(std::string_view name) {
  uint64_t seed = 0xcbf29ce484222325;
  for (const unsigned char c : name) seed = (seed ^ c) * 0x100000001b3;
  return seed;
}

/// A case's patterns are added to the lab's.
void read_patterns(const SpecNode& parent, const Lab& lab, Case& test) {
  for (const auto& [key, patterns] :
       {std::pair("must_print", &test.must_print), {"must_not_print", &test.must_not_print}}) {
    for (const SpecNode& node : parent.items(key)) {
      if (lab.run.outlet != Outlet::own_check)
        node.fail(fmt::format("'{}' goes with 'run: self-check'", key));
      patterns->push_back(node.text());
      try {
        const Pattern valid(patterns->back());
      } catch (const UsageError& error) {
        node.fail(error.what());
      }
    }
  }
}

void check_case_has_data(const SpecNode& node, const Case& test, const Lab& lab) {
  if (lab.inputs.empty() && (lab.outputs.empty() || !lab.reference.empty())) return;
  const std::string folder = (lab.datasets / test.name).string();
  if (test.secret && is_committed(lab, test)) {
    node.fail(fmt::format("a secret case is generated from the secret seed; remove {}", folder));
  }
  if (!test.secret && lab.generator.empty() && !is_committed(lab, test)) {
    node.fail(fmt::format("the case '{}' has no data: there is no 'generator', and no folder {}",
                          test.name, folder));
  }
}

}  // namespace

std::vector<Output> read_outputs(const SpecNode& list, const Lab& lab) {
  std::vector<Output> outputs;
  UniqueNames files;
  for (const SpecNode& node : list.items()) {
    node.allow_keys(kOutputKeys);
    Output& output = outputs.emplace_back();
    output.file = files.read(node.at("file"));
    output.type = node.choice_or("type", kTypeWords, usual_type(output.file));
    output.compare = read_compare(node, output.type);
    check_output(node, output);
    output.absolute = node.number_or("absolute", 0);
    output.relative = node.number_or("relative", 0);
    output.levels = node.number_or("levels", output.levels);
    if (output.compare == Compare::bounds) output.bounds = files.read(node.at("bounds"));
    if (output.compare == Compare::checker) {
      output.checker = existing_path(node.at("checker"), lab.folder);
    }
    output.picture = node.choice_or("picture", kPictureWords, Picture::none);
    if (const auto asked = node.find("from_kernels")) output.from_kernels = asked->flag();
  }
  if (outputs.empty()) list.fail("a lab needs at least one output");
  if (outputs.size() > 1 && lab.run.outlet == Outlet::wb_solution) {
    list.fail("wbSolution hands in one output; for several, use 'run: files'");
  }
  return outputs;
}

Case read_case(const SpecNode& node, const SpecNode& root, const Lab& lab, UniqueNames& names) {
  Case test;
  test.name = names.read(node.at("name"));
  test.about = node.text_or("about");
  test.hint = node.text_or("hint");
  test.points = node.number_or("points", test.points);
  read_params(root, test);
  read_params(node, test);
  read_settings(root, test);
  read_settings(node, test);
  const std::optional<SpecNode> seed = node.find("seed");
  test.seed = seed ? seed->whole_number() : seed_from_name(test.name);
  if (const auto secret = node.find("secret")) test.secret = secret->flag();
  test.backend = node.choice_or("backend", kBackendWords, Backend::any);
  test.args = node.texts("args");
  read_patterns(root, lab, test);
  read_patterns(node, lab, test);
  test.limits = read_limits(node, lab.limits);
  return test;
}

void read_running(const SpecNode& root, Lab& lab) {
  lab.language = root.choice_or("language", kLanguageWords, Language::cuda);
  lab.run = kRunModes.at(root.choice_or("run", kRunWords, size_t{0}));
  read_assignment(root, lab);
  if (lab.run.needs_driver) {
    if (root.at("function").items().empty()) root.at("function").fail("name a function");
    if (lab.assignment.supplied.empty())
      root.at("run").fail("'run: function' needs a driver in supplied/");
  } else if (const auto function = root.find("function");
             function && lab.assignment.supplied.empty()) {
    function->fail("'function' goes with 'run: function', or with a driver in supplied/");
  }
  if (const auto source = root.find("generator")) {
    lab.generator = existing_path(*source, lab.folder);
  }
  if (const auto source = root.find("reference")) {
    if (lab.run.outlet != Outlet::file && lab.run.outlet != Outlet::standard_output) {
      source->fail(
          "'reference' goes with 'run: files', 'stdio' or 'function'; here a generator can include "
          "it");
    }
    lab.reference = existing_path(*source, lab.folder);
  }
  lab.inputs = read_inputs(root);
  lab.limits = read_limits(root, {.devices = read_devices(root, lab)});
  if (lab.run.outlet != Outlet::own_check) {
    lab.outputs = read_outputs(root.at("outputs"), lab);
  } else if (const auto outputs = root.find("outputs")) {
    outputs->fail(
        "a program that checks itself has no 'outputs'; to compare them, use 'run: files'");
  } else if (!root.find("cases")) {
    Case& only = lab.cases.emplace_back(Case{.name = "check", .points = 100, .limits = lab.limits});
    read_params(root, only);
    read_settings(root, only);
    read_patterns(root, lab, only);
    check_case_has_data(root, only, lab);
    return;
  }

  UniqueNames names;
  for (const SpecNode& node : root.at("cases").items()) {
    node.allow_keys(kCaseKeys);
    lab.cases.push_back(read_case(node, root, lab, names));
    check_case_has_data(node, lab.cases.back(), lab);
  }
  if (lab.cases.empty()) root.at("cases").fail("a lab needs at least one case");
}

}  // namespace warpgrade::lab
