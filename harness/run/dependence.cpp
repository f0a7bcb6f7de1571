#include "run/dependence.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "formats/data_file.h"
#include "run/answer.h"
#include "run/relay.h"

namespace warpgrade::run {
namespace {

/// The value of more than half of the cells, by Boyer and Moore's vote. A few cells, such as a
/// single sum, have no background.
std::optional<double> majority_of(const formats::Array& array) {
  if (array.size() < kDecisiveCells) return std::nullopt;
  double candidate = 0;
  size_t lead = 0;
  for (size_t i = 0; i < array.size(); ++i) {
    if (lead == 0) candidate = array.number(i);
    lead = array.number(i) == candidate ? lead + 1 : lead - 1;
  }
  size_t count = 0;
  for (size_t i = 0; i < array.size(); ++i) count += array.number(i) == candidate ? 1 : 0;
  return 2 * count > array.size() ? std::optional(candidate) : std::nullopt;
}

std::vector<formats::Array> input_arrays(const lab::Lab& lab, const PreparedCase& test) {
  std::vector<formats::Array> arrays;
  for (size_t i = 0; i < test.data.inputs.size(); ++i) {
    const fs::path& file = test.data.inputs[i];
    const lab::DataType type = lab.inputs[i].type;
    const formats::Format format = formats::format_of(file).value_or(formats::Format::text);
    if (type == lab::DataType::text || format == formats::Format::text) continue;
    arrays.push_back(formats::read_array(file, element_type(type)));
  }
  return arrays;
}

bool is_a_quarter(uint64_t part, uint64_t whole) { return part > 0 && 4 * part >= whole; }

/// Words alone, or 0 and 1, are how a program says that there was nothing to compute.
bool has_telling_number(std::string_view text) {
  return text.find_first_of("23456789") != std::string_view::npos ||
         text.find("10") != std::string_view::npos || text.find("11") != std::string_view::npos;
}

bool are_tiny(const std::vector<formats::Array>& inputs) {
  return !inputs.empty() && std::ranges::all_of(inputs, [](const formats::Array& input) {
    return input.size() < kDecisiveCells;
  });
}

}  // namespace

TellingCells::TellingCells(const formats::Array& expected,
                           const std::vector<formats::Array>& inputs)
    : classes_(expected.size()) {
  const std::optional<double> common = majority_of(expected);
  for (size_t i = 0; i < expected.size(); ++i) {
    const double value = expected.number(i);
    const bool repeated = std::ranges::any_of(inputs, [&](const formats::Array& input) {
      return input.size() == expected.size() &&
             static_cast<float>(input.number(i)) == static_cast<float>(value);
    });
    classes_[i] = repeated ? as_input : value == 0 ? zero : value == common ? background : telling;
    ++totals_[classes_[i]];
  }
}

uint64_t TellingCells::count() const {
  if (totals_[telling] >= kDecisiveCells) return totals_[telling];
  return totals_[telling] + std::min(totals_[zero], totals_[background]);
}

bool TellingCells::changed_in(const formats::Array& expected, const formats::Array& got,
                              const compare::Tolerance& tolerance) const {
  constexpr size_t kVariedValues = 4;
  Tally changed{};
  std::set<double> shifts;
  std::set<double> values;
  for (size_t i = 0; i < classes_.size(); ++i) {
    if (compare::cell_matches(expected, got, i, tolerance)) continue;
    ++changed[classes_[i]];
    const double shift = got.number(i) - expected.number(i);
    if (!std::isfinite(shift) || !std::isfinite(expected.number(i))) continue;
    if (shifts.size() < 2) shifts.insert(shift);
    if (values.size() < kVariedValues) values.insert(expected.number(i));
  }
  if (formats::is_integer(expected.type()) && shifts.size() == 1 &&
      values.size() == kVariedValues) {
    return false;
  }
  if (totals_[telling] >= kDecisiveCells) return is_a_quarter(changed[telling], totals_[telling]);
  // In an answer of two values, a kernel need write only one of them.
  return std::ranges::any_of(std::array{background, zero}, [&](Class other) {
    return is_a_quarter(changed[telling] + changed[other], totals_[telling] + totals_[other]);
  });
}

Dependence::Dependence(const lab::Lab& lab, const PreparedCase& test)
    : lab_(lab), test_(test), arrays_(lab.outputs.size()) {
  if (lab.outputs.empty()) cells_ = kDecisiveCells;
  const std::vector<formats::Array> inputs = input_arrays(lab, test);
  const bool is_tiny = are_tiny(inputs);
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    const lab::Output& output = lab.outputs[i];
    const Expected& expected = test.expected[i];
    uint64_t cells = trim(expected.text).empty() ? 0 : 1;
    bool tells = has_telling_number(expected.text);
    if (output.compare == lab::Compare::checker) {
      cells = 1;
      tells = true;
    } else if (expected.array) {
      cells = arrays_[i].emplace(*expected.array, inputs).count();
      tells = cells > 0;
    }
    cells_ = std::max(cells_, cells);
    is_trivial_ &= !tells || is_tiny;
    if (output.from_kernels ? *output.from_kernels && tells : i == 0 && cells >= kDecisiveCells)
      required_.push_back(i);
  }
  is_trivial_ &= cells_ < kDecisiveCells;
  if (lab.outputs.size() == 1 && arrays_[0])
    least_input_bytes_ = least_bytes_of(inputs, test.expected[0].array->size());
}

Dependence::Change Dependence::change_of(size_t output, const backend::Execution& execution,
                                         const fs::path& folder) const {
  Given given = collect_output(lab_, test_, output, execution, folder);
  if (given.missing) return Change::no_answer;
  const lab::Output& spec = lab_.outputs[output];
  const Expected& expected = test_.expected[output];
  if (!difference_of(spec, test_, expected, given)) return Change::none;
  const std::optional<TellingCells>& cells = arrays_[output];
  const bool changed =
      !cells || !given.array || given.array->size() != expected.array->size() ||
      cells->changed_in(*expected.array, *given.array, tolerance_of(spec, expected));
  return changed ? Change::changed : Change::none;
}

std::vector<Dependence::Change> Dependence::changes_in(const backend::Execution& execution,
                                                       const fs::path& folder) const {
  if (lab_.outputs.empty())
    return {judge_answers(lab_, test_, execution, folder).finding ? Change::changed : Change::none};
  std::vector<Change> changes(lab_.outputs.size());
  for (size_t i = 0; i < changes.size(); ++i) changes[i] = change_of(i, execution, folder);
  return changes;
}

Dependence::Change Dependence::change_in(const backend::Execution& execution,
                                         const fs::path& folder) const {
  return std::ranges::max(changes_in(execution, folder));
}

}  // namespace warpgrade::run
