#include "run/answer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "channel/returned.h"
#include "compare/compare.h"
#include "formats/data_file.h"
#include "lab/checker.h"
#include "run/picture.h"
#include "run/self_check.h"

namespace warpgrade::run {
namespace {

/// Parses a file of numbers. Returns what is wrong with it, if anything.
std::optional<std::string> parse_given(const lab::Output& output, Given& given) {
  if (given.array || output.type == lab::DataType::text || output.compare == lab::Compare::lines) {
    return std::nullopt;
  }
  try {
    const auto format = formats::format_of(output.file).value_or(formats::Format::raw);
    given.array =
        formats::parse_output(given.text, format, given.origin, element_type(output.type));
    return std::nullopt;
  } catch (const formats::DataError& error) {
    return error.what();
  }
}

std::optional<compare::Difference> ask_checker(const lab::Output& output, const PreparedCase& test,
                                               const Given& given) {
  // The checker gets a copy, never a path that the program could have tampered with.
  const TempDir folder;
  fs::path file = folder.path() / fs::path(output.file).filename();
  if (given.origin.empty() && given.array) {
    write_file(file.replace_extension(".npy"),
               formats::serialize(*given.array, formats::Format::npy));
  } else {
    write_file(file, given.text);
  }
  const lab::CheckerVerdict verdict = lab::run_checker(output, test.spec, test.data, file);
  if (verdict.right) return std::nullopt;
  return compare::Difference{.message = verdict.message.empty()
                                            ? "the lab's checker refused the answer"
                                            : verdict.message};
}

Finding wrong_answer(const compare::Difference& difference, const Given& given) {
  return {.kind = Kind::wrong_answer,
          .place = given.place,
          .message = given.origin.empty() ? difference.message
                                          : fmt::format("{}: {}", given.origin, difference.message),
          .hint = difference.hint.empty()
                      ? "Work the smallest failing case out by hand, and compare it with yours."
                      : difference.hint};
}

bool was_returned_by_kernels(const Given& given, const channel::Transcript& transcript) {
  if (!given.array || !transcript.profile) return false;
  const auto record =
      std::ranges::find(transcript.records, channel::kReturned, &channel::NamedRecord::name);
  return record != transcript.records.end() &&
         record->fields.contains(channel::returned_digest(given.array->bytes()));
}

}  // namespace

compare::Tolerance tolerance_of(const lab::Output& output, const Expected& expected) {
  if (output.compare == lab::Compare::image) return {.absolute = output.levels / 255};
  return {output.absolute, output.relative, expected.bounds ? &*expected.bounds : nullptr};
}

std::optional<compare::Difference> difference_of(const lab::Output& output,
                                                 const PreparedCase& test, const Expected& expected,
                                                 Given& given) {
  if (output.compare == lab::Compare::checker) return ask_checker(output, test, given);
  if (const std::optional<std::string> problem = parse_given(output, given)) {
    given.origin.clear();  // the problem names it
    return compare::Difference{.message = *problem,
                               .hint = "Write the answer in the format that the statement gives."};
  }
  if (output.compare == lab::Compare::lines) {
    return compare::compare_unordered_lines(expected.text, given.text);
  }
  if (!expected.array) {
    return compare::compare_text(expected.text, given.text, tolerance_of(output, expected));
  }
  if (output.compare == lab::Compare::image) {
    return compare::compare_images(*expected.array, *given.array, output.levels);
  }
  return compare::compare_arrays(*expected.array, *given.array, tolerance_of(output, expected));
}

Judgement judge_answers(const lab::Lab& lab, const PreparedCase& test,
                        const backend::Execution& execution, const fs::path& folder) {
  if (lab.run.outlet == lab::Outlet::own_check)
    return {failure_of_self_check(test.spec, execution)};
  Judgement judgement;
  size_t asked_of_kernels = 0;
  size_t returned = 0;
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    const lab::Output& output = lab.outputs[i];
    const Expected& expected = test.expected[i];
    const bool is_asked = output.from_kernels.value_or(i == 0);
    asked_of_kernels += is_asked ? 1 : 0;
    Given given = collect_output(lab, test, i, execution, folder);
    if (given.missing) {
      if (!judgement.finding) judgement.finding = std::move(given.missing);
      continue;
    }
    const auto difference = difference_of(output, test, expected, given);
    returned += is_asked && was_returned_by_kernels(given, execution.transcript) ? 1 : 0;
    // The picture is of the first wrong output, or else of the last one.
    const bool picture_settled = judgement.finding && judgement.picture;
    if (difference && !judgement.finding) judgement.finding = wrong_answer(*difference, given);
    if (!picture_settled && output.picture != lab::Picture::none) {
      if (output.compare == lab::Compare::checker) parse_given(output, given);
      if (!given.array) continue;
      judgement.picture = draw(output.picture, expected.array ? &*expected.array : nullptr,
                               *given.array, tolerance_of(output, expected));
    }
  }
  judgement.is_kernels_bytes = returned > 0 && returned == asked_of_kernels;
  return judgement;
}

}  // namespace warpgrade::run
