#include "run/modes.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "wb/invocation.h"

namespace warpgrade::run {
namespace {

/// A larger input is linked, read-only, and not copied for every run.
constexpr uintmax_t kLargestCopiedInput = 32 << 20;

void stage_input(const fs::path& input, sandbox::Command& command) {
  const fs::path staged = command.folder / input.filename();
  try {
    if (fs::file_size(input) > kLargestCopiedInput) {
      command.readable.push_back(fs::canonical(input));
      fs::create_symlink(command.readable.back(), staged);
    } else {
      fs::copy_file(input, staged, fs::copy_options::overwrite_existing);
      // Programs open inputs with "r+" or std::fstream, and the lab's copy may be read-only.
      fs::permissions(staged, fs::perms::owner_write, fs::perm_options::add);
    }
  } catch (const fs::filesystem_error& error) {
    throw GraderFailure(
        fmt::format("cannot prepare {}: {}", staged.string(), error.code().message()));
  }
}

void add_wb_arguments(const lab::Lab& lab, const PreparedCase& test, sandbox::Command& command) {
  std::vector<std::string> names;
  names.reserve(test.data.inputs.size());
  for (const fs::path& input : test.data.inputs) names.push_back(input.filename());
  const lab::Output& answer = lab.outputs.front();
  const wb::Invocation invocation =
      wb::graded_invocation(names, answer.file, element_type(answer.type));
  command.arguments.insert(command.arguments.end(), invocation.arguments.begin(),
                           invocation.arguments.end());
  command.environment.insert(invocation.environment.begin(), invocation.environment.end());
}

Given nothing_given(Kind kind, std::string message, std::string hint) {
  return {.missing = Finding{.kind = kind, .message = std::move(message), .hint = std::move(hint)}};
}

Given given_to_wb(const channel::Transcript& transcript, const lab::Output& output) {
  if (!transcript.answer) {
    return nothing_given(Kind::no_output, "the program never handed in an answer",
                         "Copy the result to the host and pass it to wbSolution, from wb.h. "
                         "What a program prints is not graded.");
  }
  const channel::Answer& answer = *transcript.answer;
  if (output.type == lab::DataType::text) return {.text = answer.bytes, .place = answer.place};
  return {.array = formats::Array(answer.type, answer.shape, answer.bytes), .place = answer.place};
}

Given given_in_file(const fs::path& folder, const std::string& name, uint64_t max_bytes) {
  sandbox::OutputFile file = sandbox::read_output_file(folder, name, max_bytes);
  switch (file.status) {
    case sandbox::OutputFile::Status::read:
      return {.text = std::move(file.contents), .origin = name};
    case sandbox::OutputFile::Status::too_large:
      return nothing_given(Kind::output_limit,
                           fmt::format("{} is larger than {} bytes", name, with_commas(max_bytes)),
                           "Write only the answer, and look for an endless loop that writes.");
    case sandbox::OutputFile::Status::not_regular:
      return nothing_given(Kind::no_output, fmt::format("{} is not an ordinary file", name),
                           "Write the answer itself: links, pipes and folders are not read.");
    default:
      return nothing_given(Kind::no_output, fmt::format("the program did not write {}", name),
                           fmt::format("Write the answer to {} in the current folder, even when "
                                       "it is empty.",
                                       name));
  }
}

Given given_on_stdout(const std::string& printed, const Expected& expected) {
  if (trim(printed).empty() && (expected.array || !trim(expected.text).empty())) {
    return nothing_given(Kind::no_output, "the program printed nothing",
                         "Print the answer on standard output.");
  }
  return {.text = printed, .origin = "standard output"};
}

}  // namespace

void stage_inputs(const lab::Lab& lab, const PreparedCase& test, sandbox::Command& command) {
  for (size_t i = 0; i < test.data.inputs.size(); ++i) {
    if (i == 0 && lab.run.inlet == lab::Inlet::standard_input) {
      command.input = read_file(test.data.inputs[i]);
    } else {
      stage_input(test.data.inputs[i], command);
    }
  }
  if (lab.run.inlet == lab::Inlet::wb_arguments) add_wb_arguments(lab, test, command);
  command.arguments.insert(command.arguments.end(), test.spec.args.begin(), test.spec.args.end());
}

Given collect_output(const lab::Lab& lab, const PreparedCase& test, size_t index,
                     const backend::Execution& execution, const fs::path& folder) {
  const lab::Output& output = lab.outputs[index];
  if (index == 0 && lab.run.outlet == lab::Outlet::wb_solution)
    return given_to_wb(execution.transcript, output);
  if (index == 0 && lab.run.outlet == lab::Outlet::standard_output) {
    return given_on_stdout(execution.outcome.output, test.expected[index]);
  }
  return given_in_file(folder, output.file, test.spec.limits.output_bytes);
}

}  // namespace warpgrade::run
