// Which files of a case are inputs, and in what order. A wrong guess here would fail every student,
// so names decide only where courses agree on them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "author/import_parts.h"
#include "base/error.h"
#include "base/text.h"

namespace warpgrade::author::importing {
namespace {

using Names = std::vector<std::string>;

/// Sparse matrix labs read these in this order, which is not the alphabet's.
constexpr auto kSparseStems = std::to_array<std::string_view>({"col", "row", "data", "vec"});

struct Choice {
  Names inputs;
  std::string reason;
};

std::string stem_of(const std::string& name) { return fs::path(name).stem(); }

bool is_plain_input(const std::string& name) {
  const std::string stem = stem_of(name);
  const size_t word = stem.starts_with("input") ? 5 : stem.starts_with("in") ? 2 : 0;
  return word > 0 && stem.find_first_not_of("0123456789_-", word) == stem.npos;
}

bool is_mask(const std::string& name) {
  const std::string stem = stem_of(name);
  return stem == "mask" || stem == "kernel" || stem == "filter";
}

bool is_left_by_a_run(const std::string& name) {
  const std::string stem = stem_of(name);
  const auto has = [&](std::string_view word) { return stem.find(word) != stem.npos; };
  return has("output") || has("result") || has("attempt") || stem == "res" || stem == "out" ||
         stem == "tmp" || stem == "transformed_image";
}

/// The files, other than the expected one, that at least half of the cases have.
Names usual_files(const Layout& layout) {
  std::map<std::string, size_t> counts;
  size_t cases = 0;
  for (const FoundCase& found : layout.cases) {
    if (!found.files.contains(layout.expected)) continue;
    ++cases;
    for (const auto& [name, path] : found.files) ++counts[name];
  }
  Names names;
  for (const auto& [name, count] : counts) {
    if (name != layout.expected && (2 * count >= cases || is_plain_input(name)))
      names.push_back(name);
  }
  std::ranges::sort(names, natural_less);
  return names;
}

bool contains_all(const Names& names, const Names& wanted) {
  return std::ranges::all_of(
      wanted, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
}

Choice by_flag(const ImportRequest& request, const Layout& layout, const Names& usual) {
  Choice choice{.reason = "from --inputs"};
  for (const std::string& given : request.inputs) {
    const std::string name = to_lower(given);
    if (name == layout.expected)
      throw UsageError(fmt::format("--inputs names the expected file, {}", given));
    if (std::ranges::count(choice.inputs, name) > 0)
      throw UsageError(fmt::format("--inputs names {} twice", given));
    if (std::ranges::none_of(layout.cases,
                             [&](const FoundCase& found) { return found.files.contains(name); })) {
      throw UsageError(
          fmt::format("--inputs names {}, but the cases hold {}", given, fmt::join(usual, ", ")));
    }
    choice.inputs.push_back(name);
  }
  return choice;
}

/// Only where the commands that fit these files agree, and leave no obvious input out.
std::optional<Choice> by_script(const Clues& clues, const Names& usual) {
  Names obvious;
  std::ranges::copy_if(usual, std::back_inserter(obvious), is_plain_input);
  std::optional<Choice> choice;
  for (const RunCommand& command : clues.commands) {
    const bool distinct =
        std::set(command.inputs.begin(), command.inputs.end()).size() == command.inputs.size();
    if (!distinct || !contains_all(usual, command.inputs) || !contains_all(command.inputs, obvious))
      continue;
    if (choice && choice->inputs != command.inputs) return std::nullopt;
    choice = Choice{command.inputs, "as " + command.script.filename().string() + " passes them"};
  }
  return choice;
}

std::optional<Choice> by_names(const Clues& clues, Names names) {
  std::erase_if(names, is_left_by_a_run);
  if (names.size() == 1) return Choice{names, "the only other file"};
  Names sparse;
  for (const std::string_view stem : kSparseStems) {
    if (const auto found = std::ranges::find(names, stem, stem_of); found != names.end())
      sparse.push_back(*found);
  }
  if (sparse.size() == kSparseStems.size() && names.size() == sparse.size()) {
    return Choice{sparse, "the usual order for a sparse matrix"};
  }

  Names known;
  std::ranges::copy_if(names, std::back_inserter(known), is_plain_input);
  const bool same_stem_twice = std::ranges::adjacent_find(known, {}, stem_of) != known.end();
  if (known.empty() || same_stem_twice || std::ranges::count_if(names, is_mask) > 1)
    return std::nullopt;
  std::ranges::copy_if(names, std::back_inserter(known), is_mask);
  if (known.size() == names.size()) return Choice{known, "by their names"};
  if (clues.input_counts == std::set{known.size()})
    return Choice{known, "by their names; the programs read no more"};
  return std::nullopt;
}

}  // namespace

Names choose_inputs(const ImportRequest& request, const Layout& layout, const Clues& clues,
                    ImportReport& report) {
  const Names usual = usual_files(layout);
  std::optional<Choice> choice =
      request.inputs.empty() ? by_script(clues, usual) : by_flag(request, layout, usual);
  if (!choice) choice = by_names(clues, usual);
  if (!choice && std::ranges::all_of(usual, is_left_by_a_run)) {
    throw UsageError(fmt::format("the cases in {} have no input beside {}", layout.folder.string(),
                                 layout.expected));
  }
  if (!choice) {
    throw UsageError(fmt::format(
        "nothing tells which files are inputs, or in what order programs read them. List them in "
        "that order, like this: --inputs {}",
        fmt::join(usual, ",")));
  }
  report.inferences.push_back(
      {"inputs", fmt::to_string(fmt::join(choice->inputs, ", ")), choice->reason});
  Names others = usual;
  std::erase_if(others,
                [&](const std::string& name) { return contains_all(choice->inputs, {name}); });
  if (!others.empty()) {
    report.inferences.push_back(
        {"left out", fmt::to_string(fmt::join(others, ", ")), "neither input nor expected"});
  }
  return choice->inputs;
}

}  // namespace warpgrade::author::importing
