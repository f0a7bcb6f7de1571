#include "lab/checker.h"

// The files are read here and handed over in one plain form, so that no checker has to cope with
// the ways in which a file can be untidy or malformed.

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/data_file.h"
#include "lab/lab_program.h"

namespace warpgrade::lab {
namespace {

std::string plain_form(const std::string& contents, formats::Format format, std::string_view name,
                       std::optional<formats::ElementType> type = {}) {
  if (format != formats::Format::text) {
    return serialize(parse_output(contents, format, name, type), formats::Format::npy);
  }
  const std::string decoded = decode_text(contents);
  std::string text;
  for (const std::string_view line : split_lines(decoded)) text.append(line).append("\n");
  return text;
}

formats::Format format_or_text(const fs::path& file) {
  return formats::format_of(file).value_or(formats::Format::text);
}

void stage_lab_file(const fs::path& file, formats::Format format, const fs::path& target) {
  if (format == formats::Format::npy) {
    fs::create_symlink(fs::absolute(file), target);
  } else {
    write_file(target, plain_form(read_file(file), format, file.string()));
  }
}

std::string plain_answer(const Output& output, const fs::path& answer) {
  const std::string contents = read_file(answer);
  const bool handed_to_wb = answer.extension() == ".npy";
  if (output.type != DataType::text) {
    return plain_form(contents, handed_to_wb ? formats::Format::npy : format_or_text(output.file),
                      output.file, element_type(output.type));
  }
  if (!handed_to_wb) return plain_form(contents, formats::Format::text, output.file);
  const formats::Array characters = parse_array(contents, formats::Format::npy, output.file);
  return plain_form(std::string(characters.bytes()), formats::Format::text, output.file);
}

}  // namespace

CheckerVerdict run_checker(const Output& output, const Case& test, const CaseData& data,
                           const fs::path& answer) {
  const TempDir folder;
  try {
    write_file(folder.path() / "answer", plain_answer(output, answer));
  } catch (const formats::DataError& error) {
    return {false, error.what()};
  }
  for (size_t i = 0; i < data.inputs.size(); ++i) {
    stage_lab_file(data.inputs[i], format_or_text(data.inputs[i]),
                   folder.path() / fmt::format("input{}", i));
  }
  if (const fs::path expected = locate_file(data.expected_folder, output.file); !expected.empty()) {
    const bool text = output.type == DataType::text;
    stage_lab_file(expected, text ? formats::Format::text : format_or_text(expected),
                   folder.path() / "expected");
  }

  std::string printed;
  try {
    printed = run_lab_program(output.checker, {folder.path().string()}, data.seed, test);
  } catch (const UsageError& error) {
    // One student's answer may be what broke it, so this must not stop a whole class.
    throw GraderFailure(error.what());
  }
  const std::string verdict = printed.substr(0, printed.find('\n'));
  if (verdict != "right" && verdict != "wrong") {
    throw GraderFailure(fmt::format("on the case '{}', {} did not start with 'right' or 'wrong'",
                                    test.name, output.checker.string()));
  }
  return {verdict == "right", printable(trim(std::string_view(printed).substr(verdict.size())))};
}

}  // namespace warpgrade::lab
