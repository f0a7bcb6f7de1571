#include "author/import.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"

namespace warpgrade::cli {
namespace {

struct ImportArguments {
  std::string course;
  std::string name;
  std::optional<std::string> inputs;
  std::string expected;
  std::optional<std::string> type;
  std::optional<double> absolute;
  std::optional<double> relative;

  Options options() {
    return {{"DIR", &course, "The course's folder for one lab, or its data folder", Need::required},
            {"--name NAME", &name, "The new lab's name", Need::required},
            {"--inputs FILES", &inputs,
             "The input files, with commas, in the order that programs read them"},
            {"--expected FILE", &expected,
             "The expected file's name, if it is not output.* or the like"},
            {"--type TYPE", &type, "The answer's element type, such as int32 or float32"},
            {"--absolute X", Number<double>{&absolute, 0, 1e30}, "How far a value may be off"},
            {"--relative X", Number<double>{&relative, 0, 1},
             "How far a value may be off, as a share of its size"}};
  }
};

lab::DataType imported_answer_type(const std::string& word) {
  using lab::DataType;
  if (word == "int" || word == "integer") return DataType::int32;
  if (word == "float") return DataType::float32;
  std::vector<std::string_view> names;
  for (const DataType type :
       {DataType::int8, DataType::uint8, DataType::int32, DataType::uint32, DataType::int64,
        DataType::uint64, DataType::float32, DataType::float64}) {
    if (name_of(type) == word) return type;
    names.push_back(name_of(type));
  }
  throw UsageError(fmt::format("--type {} is not an element type; did you mean {}?",
                               printable_line(word),
                               nearest_word(word, names).value_or("int32 or float32")));
}

int run_import(const ImportArguments& arguments) {
  author::ImportRequest request{.course = arguments.course,
                                .name = arguments.name,
                                .expected = arguments.expected,
                                .absolute = arguments.absolute,
                                .relative = arguments.relative};
  if (const auto& inputs = arguments.inputs) {
    for (const std::string_view name : split(*inputs, ',')) request.inputs.emplace_back(trim(name));
  }
  if (const auto& type = arguments.type) request.type = imported_answer_type(*type);

  const author::ImportReport report = author::import_course(request);
  for (const std::string& warning : report.warnings)
    fmt::print(stderr, "warning: {}\n", printable(warning));
  fmt::print("Wrote {}\n\n", report.spec.string());
  for (const auto& [subject, value, reason] : report.inferences) {
    fmt::print("  {:<12} {} ({})\n", subject, printable(value), printable(reason));
  }
  fmt::print("\nCheck it with a solution that you trust: grade {} FILE\n", request.name);
  return kExitPassed;
}

const Registration import_registration(
    run_import,
    {
        .name = "import",
        .summary = "Make a lab from a course's folder of wb datasets",
        .examples =
            {{"grade import course/MP2 --name matmul2", "Infer everything"},
             {"grade import course/MP8 --name spmv --inputs col.raw,row.raw,data.raw,vec.raw",
              "Give the inputs' order"}},
    });

}  // namespace
}  // namespace warpgrade::cli
