#include "run/recoding_trial.h"

#include <algorithm>

#include "base/text.h"
#include "formats/data_file.h"
#include "lab/spelling.h"
#include "model/recoding.h"

namespace warpgrade::run {
namespace {

std::vector<double> numbers_in_input(const lab::Input& input, const fs::path& file) {
  std::vector<double> numbers;
  const formats::Format format = formats::format_of(file).value_or(formats::Format::text);
  if (input.type != lab::DataType::text && format != formats::Format::text) {
    const formats::Array array = formats::read_array(file, element_type(input.type));
    for (size_t i = 0; i < array.size(); ++i) numbers.push_back(array.number(i));
    return numbers;
  }
  std::string text = read_file(file);
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;:()[]{}").find(c) != std::string::npos; }, ' ');
  for (const std::string_view word : split_words(text)) {
    if (const std::optional<double> number = lab::to_number(word)) numbers.push_back(*number);
  }
  return numbers;
}

bool follows_from(const formats::Array& answer, const auto& input) {
  const size_t cells = answer.size();
  const auto given = [&](size_t i) { return answer.number(i); };
  const auto low_bits = [](const auto& numbers) {
    return [&numbers](size_t i) { return static_cast<uint64_t>(std::llround(numbers(i))); };
  };
  return model::holds_either_way(cells, input, [&](const auto& from) {
    return model::is_linear_in(cells, given, from, {.of_cell = 0.01, .of_spread = 0.01}) ||
           (formats::is_integer(answer.type()) &&
            model::is_keyed_from(cells, low_bits(given), low_bits(from), 0xff));
  });
}

/// With few numbers in its input, a program makes up its own data, which may well be related.
bool lab_may_ask_for_recoding(const lab::Lab& lab, const PreparedCase& test) {
  constexpr size_t kFewNumbers = 64;
  if (!std::ranges::all_of(test.expected,
                           [](const Expected& one) { return one.array.has_value(); }))
    return true;
  size_t count = 0;
  for (size_t i = 0; i < test.data.inputs.size(); ++i) {
    const std::vector<double> numbers = numbers_in_input(lab.inputs[i], test.data.inputs[i]);
    count += numbers.size();
    for (const Expected& expected : test.expected) {
      if (expected.array->size() >= kDecisiveCells && may_be_recoding_of(numbers, *expected.array))
        return true;
    }
  }
  return count < kFewNumbers;
}

}  // namespace

bool may_be_recoding_of(const std::vector<double>& numbers, const formats::Array& answer) {
  constexpr size_t kLongestHeader = 32;
  constexpr size_t kMostColumns = 16;
  const size_t cells = answer.size();
  const auto itself = [&](size_t i) { return answer.number(i); };
  if (!model::is_linear_in(cells, itself, itself, {.of_cell = 0.01})) return true;
  const auto follows_near = [&](size_t start, size_t stride) {
    for (size_t first = start; first < start + kLongestHeader + stride; ++first) {
      if (first + (cells - 1) * stride >= numbers.size()) break;
      if (follows_from(answer, [&](size_t i) { return numbers[first + i * stride]; })) return true;
    }
    return false;
  };
  for (size_t n = 1; n <= kMostColumns; ++n) {
    if (follows_near(0, n) || follows_near(n * cells, 1)) return true;
  }
  return follows_near(0, numbers.size() / cells);
}

bool kernels_only_decode(const lab::Lab& lab, const RanCase& ran) {
  if (!ran.seen->kernels_recode || lab.outputs.empty()) return false;
  const Dependence& dependence = ran.test->dependence();
  if (dependence.cells() < kDecisiveCells || lab_may_ask_for_recoding(lab, ran.test->prepared()))
    return false;
  const auto survives = [&](int spoiling) {
    const TempDir folder;
    const backend::Execution execution =
        rerun(lab, ran, launch_for_trial(ran), spoiling, folder.path());
    return dependence.change_in(execution, folder.path()) == Dependence::Change::none;
  };
  // An answer that survives both has a fallback behind it, or no need of kernels at all.
  return survives(backend::kSpoilBeyondRecoding) && !survives(backend::kSpoilWithNoise);
}

}  // namespace warpgrade::run
