#include "lab/reference.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "lab/case_data.h"
#include "lab/lab_program.h"

namespace warpgrade::lab {

void run_reference(const Lab& lab, const Case& test, const fs::path& input_folder,
                   const fs::path& expected_folder) {
  const TempDir folder;
  sandbox::Command command{.arguments = test.args, .folder = folder.path()};
  for (const Input& input : lab.inputs) {
    const fs::path file = locate_file(input_folder, input.file);
    if (file.empty()) return;  // whoever collects the case's files names it
    fs::copy_file(file, folder.path() / file.filename());
    if (lab.run.inlet == Inlet::standard_input && &input == &lab.inputs.front())
      command.input = read_file(file);
  }
  const std::string printed =
      run_lab_program(prepare_lab_program(lab.reference, lab.assignment, test.set), command, test);
  for (const Output& output : lab.outputs) {
    const fs::path file = locate_file(folder.path(), output.file);
    if (lab.run.outlet == Outlet::standard_output && &output == &lab.outputs.front()) {
      write_file(expected_folder / output.file, printed);
    } else if (!file.empty()) {
      write_file(expected_folder / file.filename(), read_file(file));
    } else {
      throw UsageError(fmt::format("on the case '{}', {} did not write {}", test.name,
                                   lab.reference.string(), output.file));
    }
  }
}

std::string reference_fingerprint(const Lab& lab, const Case& test) {
  Hasher hasher;
  hasher.add(program_fingerprint(lab.reference)).add(source::fingerprint(lab.assignment));
  hasher.add(lab.run.name);
  for (const Input& input : lab.inputs) hasher.add("input").add(input.file);
  for (const Output& output : lab.outputs) hasher.add("output").add(output.file);
  for (const std::string& argument : test.args) hasher.add("argument").add(argument);
  for (const auto& [name, value] : test.set) hasher.add("set").add(name).add(value);
  return hasher.hex();
}

}  // namespace warpgrade::lab
