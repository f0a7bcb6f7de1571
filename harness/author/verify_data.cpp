// The checks of a lab that run no student's program.

#include <fmt/format.h>

#include <cctype>

#include "author/verify.h"
#include "formats/data_file.h"
#include "lab/staleness.h"
#include "run/answer.h"

namespace warpgrade::author {
namespace {

/// Tightening helps only where there is a tolerance.
std::string_view advice_against_zeros(const lab::Lab& lab) {
  const auto uses = [&](lab::Compare compare) {
    return std::ranges::count(lab.outputs, compare, &lab::Output::compare) > 0;
  };
  if (uses(lab::Compare::checker)) return "make the checker stricter, or add cases that zeros fail";
  if (uses(lab::Compare::tolerance) || uses(lab::Compare::bounds) || uses(lab::Compare::image)) {
    return "tighten the tolerance, or use larger values";
  }
  return "add cases whose answers are not zero";
}

/// Text with no digit in it has no zero to try.
bool has_numbers(const lab::Output& output, const run::Expected& expected) {
  return output.type != lab::DataType::text || output.compare == lab::Compare::lines ||
         expected.text.empty() || expected.text.find_first_of("0123456789") != std::string::npos;
}

/// The expected text with every digit a zero. Lines in any order are zero when there are none.
std::string zero_text(const lab::Output& output, std::string text) {
  if (output.compare == lab::Compare::lines) return {};
  std::ranges::replace_if(text, [](unsigned char c) { return std::isdigit(c) != 0; }, '0');
  return text;
}

/// Hands in zeros the way that a program would.
bool zeros_pass(const lab::Lab& lab, const lab::Case& test) {
  const run::PreparedCase prepared = run::prepare_case(lab, test, lab::case_data(lab, test));
  const TempDir folder;
  backend::Execution execution;
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    const lab::Output& output = lab.outputs[i];
    const run::Expected& expected = prepared.expected[i];
    if (!has_numbers(output, expected)) return false;
    const formats::Array zeros(lab::element_type(output.type),
                               expected.array ? expected.array->shape() : formats::Shape{1});
    const bool is_text = output.type == lab::DataType::text;
    const std::string contents = is_text
                                     ? zero_text(output, expected.text)
                                     : formats::serialize(zeros, *formats::format_of(output.file));
    write_file(folder.path() / output.file, contents);
    if (i > 0) continue;
    execution.outcome.output = contents;
    execution.transcript.answer = {{.type = zeros.type(), .shape = zeros.shape()},
                                   is_text ? contents : std::string(zeros.bytes())};
  }
  return !run::judge_answers(lab, prepared, execution, folder.path()).finding;
}

}  // namespace

Check check_committed_data(const lab::Lab& lab) {
  const std::string subject = "committed data";
  int committed = 0;
  for (const lab::Case& test : lab.cases) {
    if (!lab::has_committed_answers(lab, test)) continue;
    ++committed;
    const lab::CaseData data = lab::committed_case(lab, test);
    lab::data_sizes(lab, data);  // reads each file, and throws for a faulty one
    if (!lab::can_generate(lab, test)) continue;
    if (const auto stale = lab::staleness_of(lab, test, data))
      return {Check::Outcome::failed, subject, *stale};
  }
  if (committed == 0) return {Check::Outcome::skipped, subject, "every case is generated"};
  return {
      Check::Outcome::passed, subject,
      fmt::format("{} of {} cases, {}", committed, lab.cases.size(),
                  lab.generator.empty() && lab.reference.empty() ? "all readable"
                                                                 : "as the generator gives them")};
}

Check check_zero_answer(const lab::Lab& lab) {
  const std::string subject = "all-zero answer";
  if (lab.outputs.empty()) return {Check::Outcome::skipped, subject, "the program checks itself"};
  std::vector<std::string> passed;
  size_t tried = 0;
  for (const lab::Case& test : lab.cases) {
    if (test.secret || test.backend == lab::Backend::gpu) continue;
    ++tried;
    if (zeros_pass(lab, test)) passed.push_back(test.name);
  }
  if (tried == 0) return {Check::Outcome::skipped, subject, "no public case runs without a GPU"};
  if (passed.empty()) return {Check::Outcome::passed, subject, "fails every case"};
  const std::string names = fmt::format("{}", fmt::join(passed, ", "));
  if (2 * passed.size() > tried) {
    return {Check::Outcome::failed, subject,
            fmt::format("passes {}: {}", names, advice_against_zeros(lab))};
  }
  return {Check::Outcome::passed, subject, "fails every case but " + names};
}

int regenerate_committed_data(const lab::Lab& lab) {
  int count = 0;
  for (const lab::Case& test : lab.cases) {
    if (!lab::can_generate(lab, test) || !lab::has_committed_answers(lab, test)) continue;
    // Into a scratch folder first, so that a generator that fails spoils nothing.
    const TempDir scratch;
    const lab::CaseData fresh =
        lab::generate_case(lab, test, test.seed, scratch.path() / "in", scratch.path() / "out");
    for (const auto& [from, to] : {std::pair(fresh.input_folder, lab.datasets / test.name),
                                   std::pair(fresh.expected_folder, lab.expected / test.name)}) {
      for (const fs::directory_entry& file : fs::directory_iterator(from)) {
        write_file(to / file.path().filename(), read_file(file.path()));
      }
    }
    ++count;
  }
  return count;
}

}  // namespace warpgrade::author
