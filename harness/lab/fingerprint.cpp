#include <fmt/format.h>

#include "base/hash.h"
#include "lab/case_data.h"
#include "lab/lab_program.h"
#include "lab/spec_sections.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {
namespace {

/// Names and contents, but not where they lie: a lab keeps its fingerprint when it is moved.
void hash_tree(Hasher& hasher, const fs::path& path) {
  hasher.add(path.filename().string());
  if (fs::is_regular_file(path)) hasher.add(read_file(path));
  for (const fs::path& entry : entries_of(path)) hash_tree(hasher, entry);
}

void hash_outputs(Hasher& hasher, const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    hasher.add("output").add(output.file).add(output.bounds);
    hasher.add(fmt::format("{} {} {} {} {} {}", name_of(output.type), name_of(output.compare),
                           output.absolute, output.relative, output.levels,
                           name_of(output.picture)));
    if (output.from_kernels) hasher.add(*output.from_kernels ? "from kernels" : "from either");
    if (!output.checker.empty()) hasher.add(program_fingerprint(output.checker));
  }
}

void hash_case(Hasher& hasher, const Case& test) {
  const Limits& limits = test.limits;
  hasher.add("case").add(test.name);
  hasher.add(fmt::format("{} {} {} {} {} {} {}", test.seed, test.secret, name_of(test.backend),
                         limits.instructions, limits.seconds, limits.memory_bytes,
                         limits.output_bytes));
  if (!limits.instructions_are_limit) hasher.add("no instruction limit");
  for (const auto& [name, value] : test.params) hasher.add("param").add(name).add(value);
  for (const auto& [name, value] : test.set) hasher.add("set").add(name).add(value);
  for (const std::string& pattern : test.must_print) hasher.add("print").add(pattern);
  for (const std::string& pattern : test.must_not_print) hasher.add("not").add(pattern);
  for (const std::string& argument : test.args) hasher.add("argument").add(argument);
}

}  // namespace

std::string fingerprint(const Lab& lab) {
  Hasher hasher;
  hasher.add(lab.name).add(name_of(lab.language)).add(name_of(lab.run));
  hasher.add(fmt::format("{} {}", lab.limits.instructions, lab.limits.seconds));
  if (lab.limits.devices > 1) hasher.add(fmt::format("{} devices", lab.limits.devices));
  hasher.add(source::fingerprint(lab.assignment));
  for (const LibraryUse use : lab.library_use) hasher.add(kLibraryUseWords[static_cast<int>(use)]);
  if (!lab.generator.empty()) hasher.add(program_fingerprint(lab.generator));
  if (!lab.reference.empty()) hasher.add(program_fingerprint(lab.reference));
  for (const Input& input : lab.inputs)
    hasher.add("input").add(input.file).add(name_of(input.type));
  hash_outputs(hasher, lab.outputs);
  for (const Case& test : lab.cases) {
    hash_case(hasher, test);
    hash_tree(hasher, lab.datasets / test.name);
    hash_tree(hasher, lab.expected / test.name);
  }
  for (const SpeedTest& speed : lab.speed) {
    hash_case(hasher.add("speed"), speed.test);
    hash_outputs(hasher, speed.outputs);
    if (!speed.baseline.empty()) hash_tree(hasher, speed.baseline);
    hasher.add(
        fmt::format("{} {} {} {}", speed.host_seconds, speed.bytes, speed.flops, speed.flips));
  }
  return hasher.hex();
}

}  // namespace warpgrade::lab
