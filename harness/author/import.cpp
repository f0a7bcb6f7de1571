#include "author/import.h"

#include <fmt/format.h>

#include <algorithm>

#include "author/import_parts.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/data_file.h"

namespace warpgrade::author {
namespace importing {
namespace {

using lab::DataType;

/// Past this, float32 skips whole numbers.
constexpr double kExactInFloat = 1 << 24;

struct Plan {
  std::vector<lab::Input> inputs;
  lab::Output output;
  bool opencl = false;
  Measured data;
};

/// Images and text are known by their extension.
std::optional<DataType> type_by_extension(const std::string& file) {
  const formats::Format format = formats::format_of(file).value_or(formats::Format::text);
  if (format == formats::Format::image) return DataType::image;
  if (format == formats::Format::text) return DataType::text;
  return std::nullopt;
}

DataType integer_type(const compare::Digits& digits) {
  if (digits.largest <= INT32_MAX) return DataType::int32;
  return digits.largest <= UINT32_MAX ? DataType::uint32 : DataType::int64;
}

/// Whole numbers may be floats. Scripts say `-t vector` loosely, so only `integral` counts there.
std::pair<DataType, std::string> infer_answer_type(const Layout& layout, const Clues& clues,
                                                   const Measured& data) {
  const compare::Digits& digits = data.expected;
  if (const auto type = type_by_extension(layout.expected)) return {*type, "by the extension"};
  if (!digits.whole) return {DataType::float32, "the expected values have fractions"};
  const DataType integer = integer_type(digits);
  if (clues.imports_integers && !clues.imports_floats)
    return {integer, "the programs import integers"};
  for (const RunCommand& command : clues.commands) {
    if (command.type.starts_with("integral") || command.type == "histogram") {
      return {integer,
              fmt::format("{} says -t {}", command.script.filename().string(), command.type)};
    }
  }
  if (clues.imports_floats) return {DataType::float32, "the programs import floats"};
  if (digits.has_points) return {DataType::float32, "the expected values are written with a point"};
  if (digits.largest > kExactInFloat) {
    throw UsageError(
        fmt::format("the expected values are whole numbers up to {:.0f}, which float arithmetic "
                    "would not match "
                    "exactly. Say what programs compute in: --type {} or --type float32",
                    digits.largest, name_of(integer)));
  }
  return {integer, "every expected value is a whole number"};
}

/// In equalisation, rounding a grey value up or down moves the result by a whole step of the curve,
/// and courses' expected files do not all round as their statements say.
void choose_image_levels(const Measured& data, lab::Output& output, ImportReport& report) {
  constexpr int kSteepestCurve = 16;  // past this it is a threshold, where a step is all the answer
  const int step = data.steepest_step.value_or(0);
  const bool is_curve = step > 1 && step <= kSteepestCurve;
  output.compare = lab::Compare::image;
  if (is_curve) output.levels += step;
  report.inferences.push_back(
      {"comparison", fmt::format("within {} of 255 levels", output.levels),
       is_curve
           ? fmt::format("the answers follow a tone curve, where one level of input moves up to {}",
                         step)
           : "an image file rounds by up to one level"});
}

void choose_comparison(const ImportRequest& request, const Measured& data, lab::Output& output,
                       ImportReport& report) {
  const compare::Digits& digits = data.expected;
  const bool given = request.absolute || request.relative;
  if (output.type == DataType::image && !given) return choose_image_levels(data, output, report);
  if (output.type != DataType::float32 && output.type != DataType::float64 && !given) {
    report.inferences.push_back({"comparison", "exact", "nothing is rounded"});
    return;
  }
  const compare::Tolerance inferred = given ? compare::Tolerance{} : tolerance_for(digits);
  output.compare = lab::Compare::tolerance;
  output.absolute = request.absolute.value_or(inferred.absolute);
  output.relative = request.relative.value_or(inferred.relative);
  const std::string reason = given          ? "as given"
                             : digits.whole ? "the expected values are whole numbers"
                             : digits.decimals == compare::Digits::kUnrounded
                                 ? "float32 sums round"
                                 : "the expected files have " + counted(digits.decimals, "decimal");
  report.inferences.push_back(
      {"comparison",
       fmt::format("within {:.3g} + {:.3g} x |expected|", output.absolute, output.relative),
       reason});
}

Plan make_plan(const ImportRequest& request, const Clues& clues, ImportReport& report) {
  const Layout layout = find_layout(request, report);
  const std::vector<std::string> inputs = choose_inputs(request, layout, clues, report);
  Plan plan{.opencl = clues.opencl && !clues.cuda, .data = measure_cases(layout, inputs, report)};
  report.inferences.insert(
      report.inferences.begin(),
      {"cases", std::to_string(plan.data.cases.size()), "in " + layout.folder.string()});

  const auto [type, reason] = request.type ? std::pair(*request.type, std::string("from --type"))
                                           : infer_answer_type(layout, clues, plan.data);
  const bool integral = type != DataType::image && is_integer(element_type(type));
  if (integral && !plan.data.expected.whole) {
    throw UsageError(
        fmt::format("--type is {}, but the expected values have fractions", name_of(type)));
  }
  std::string input_types;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const compare::Digits& digits = plan.data.inputs[i];
    const bool integers =
        digits.whole && (integral || (!digits.has_points && clues.imports_integers));
    plan.inputs.push_back({inputs[i], type_by_extension(inputs[i]).value_or(
                                          integers ? integer_type(digits) : DataType::float32)});
    input_types += fmt::format("{}{}", i == 0 ? "" : ", ", name_of(plan.inputs.back().type));
  }
  report.inferences.push_back({"input types", input_types, "by their values"});
  report.inferences.push_back({"answer type", std::string(name_of(type)), reason});
  plan.output = {.file = layout.expected, .type = type};
  choose_comparison(request, plan.data, plan.output, report);
  if (plan.opencl) report.inferences.push_back({"language", "opencl", "the programs use it"});
  return plan;
}

std::string output_entry(const Plan& plan) {
  const lab::Output& output = plan.output;
  std::string entry = fmt::format("file: {}, type: {}, compare: {}", output.file,
                                  name_of(output.type), name_of(output.compare));
  if (output.compare == lab::Compare::tolerance) {
    entry += fmt::format(", absolute: {:.3g}, relative: {:.3g}", output.absolute, output.relative);
  }
  if (output.compare == lab::Compare::image) entry += fmt::format(", levels: {}", output.levels);
  if (output.type == DataType::image) return entry + ", picture: image";
  return plan.data.matrix ? entry + ", picture: error-map" : entry;
}

std::string spec_text(const ImportRequest& request, const Plan& plan) {
  // Limits are generous: they are there to end a loop, and the cost of honest work is not known.
  constexpr uint64_t kLeastMillions = 100;
  constexpr uint64_t kMillionsEachSecond = 10;
  std::string text =
      fmt::format("version: {}\ntitle: {}\n{}run: wb\n\ninputs:\n", lab::kSpecVersion, request.name,
                  plan.opencl ? "language: opencl\n" : "");
  for (const lab::Input& input : plan.inputs) {
    text += fmt::format("  - {{file: {}, type: {}}}\n", input.file, name_of(input.type));
  }
  text += fmt::format("outputs:\n  - {{{}}}\n\ncases:\n", output_entry(plan));
  for (const UsableCase& usable : plan.data.cases) {
    const uint64_t millions = kLeastMillions + 4 * usable.work / 1'000'000;
    text +=
        fmt::format("  - {{name: \"{}\", points: 10, limits: {{instructions: {}M, time: {}s}}}}\n",
                    usable.name, millions, millions / kMillionsEachSecond);
  }
  return text;
}

std::string statement_text(const ImportRequest& request, const Plan& plan, const Clues& clues) {
  if (!clues.description.empty()) return to_utf8(read_file(clues.description));
  std::string text = fmt::format("# {}\n\nRead these inputs with `wbImport`:\n\n", request.name);
  for (size_t i = 0; i < plan.inputs.size(); ++i) {
    text += fmt::format("- `wbArg_getInputFile(args, {})`: {} ({})\n", i, plan.inputs[i].file,
                        name_of(plan.inputs[i].type));
  }
  return text +
         fmt::format("\nHand in the answer ({}) with `wbSolution`.\n", name_of(plan.output.type));
}

fs::path lab_part(const ImportRequest& request, std::string_view part) {
  return request.root / part / request.name;
}

constexpr auto kLabParts = std::to_array<std::string_view>({"labs", "datasets", "expected"});

void write_imported_lab(const ImportRequest& request, const Plan& plan, const Clues& clues) {
  for (const UsableCase& usable : plan.data.cases) {
    const auto copy = [&](const fs::path& from, std::string_view part, const std::string& file) {
      const auto mended = usable.mended.find(from);
      write_file(lab_part(request, part) / usable.name / file,
                 mended == usable.mended.end() ? read_file(from) : mended->second);
    };
    for (size_t i = 0; i < plan.inputs.size(); ++i)
      copy(usable.inputs[i], "datasets", plan.inputs[i].file);
    copy(usable.expected, "expected", plan.output.file);
  }
  write_file(lab_part(request, "labs") / "statement.md", statement_text(request, plan, clues));
  write_file(lab_part(request, "labs") / "lab.yaml", spec_text(request, plan));
  lab::load_lab(lab_part(request, "labs"));
}

void check_request(const ImportRequest& request) {
  const auto is_plain = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '-' || c == '_');
  };
  if (request.name.empty() || request.name[0] == '-' ||
      !std::ranges::all_of(request.name, is_plain)) {
    throw UsageError(fmt::format("'{}' cannot be a lab's name: use letters, digits, '-' and '_'",
                                 printable_line(request.name)));
  }
  if (!fs::is_directory(request.course)) {
    throw UsageError(fmt::format("there is no folder {}", request.course.string()));
  }
  for (const std::string_view part : kLabParts) {
    if (!fs::exists(fs::symlink_status(lab_part(request, part)))) continue;
    throw UsageError(fmt::format("{} exists already; remove it, or give another --name",
                                 lab_part(request, part).string()));
  }
}

}  // namespace
}  // namespace importing

ImportReport import_course(const ImportRequest& given) {
  using namespace importing;
  ImportRequest request = given;
  // Without a final slash, so that it compares equal to its files' parent.
  request.course = (request.course / "x").parent_path();
  check_request(request);
  ImportReport report{.spec = lab_part(request, "labs") / "lab.yaml"};
  const Clues clues = gather_clues(request.course);
  const Plan plan = make_plan(request, clues, report);
  if (!clues.description.empty()) {
    report.inferences.push_back({"statement", clues.description.filename(), "the course's own"});
  }
  try {
    write_imported_lab(request, plan, clues);
  } catch (...) {
    std::error_code ignored;
    for (const std::string_view part : kLabParts) fs::remove_all(lab_part(request, part), ignored);
    throw;
  }
  return report;
}

}  // namespace warpgrade::author
