#include "lab/case_data.h"

#include <fmt/format.h>

#include <fstream>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "formats/data_file.h"
#include "lab/lab_program.h"
#include "lab/spelling.h"

namespace warpgrade::lab {
namespace {

constexpr std::string_view kReferenceTime = "reference-seconds";

/// Sets `missing` to a file that the case should have and does not.
CaseData collect_files(const Lab& lab, const fs::path& input_folder,
                       const fs::path& expected_folder, fs::path& missing) {
  const auto require = [&](const fs::path& folder, const std::string& file) {
    fs::path path = locate_file(folder, file);
    if (path.empty() && missing.empty()) missing = folder / file;
    return path;
  };
  CaseData data{input_folder, expected_folder};
  for (const Input& input : lab.inputs) data.inputs.push_back(require(input_folder, input.file));
  for (const Output& output : lab.outputs) {
    data.expected.push_back(output.compare == Compare::checker
                                ? locate_file(expected_folder, output.file)
                                : require(expected_folder, output.file));
    data.bounds.push_back(output.bounds.empty() ? "" : require(expected_folder, output.bounds));
  }
  return data;
}

CaseData committed_case(const Lab& lab, const Case& test) {
  fs::path missing;
  CaseData data = collect_files(lab, lab.datasets / test.name, lab.expected / test.name, missing);
  if (missing.empty()) return data;
  throw UsageError(fmt::format("the case '{}' needs the file {}", test.name, missing.string()));
}

std::optional<double> reference_time_in(std::string_view printed) {
  for (const std::string_view line : split_lines(printed)) {
    if (line.starts_with(kReferenceTime))
      return to_number(trim(line.substr(kReferenceTime.size())));
  }
  return std::nullopt;
}

/// Nothing if the cache has no such entry, or a cleaner has taken some of its files.
std::optional<CaseData> read_cache_entry(const Lab& lab, const fs::path& entry) {
  fs::path missing;
  CaseData data = collect_files(lab, entry / "input", entry / "expected", missing);
  if (!missing.empty() || !fs::exists(entry / kReferenceTime)) return std::nullopt;
  data.reference_seconds = to_number(read_file(entry / kReferenceTime));
  return data;
}

/// An entry appears whole or not at all, so readers need no lock and a killed run spoils nothing.
void write_cache_entry(const Lab& lab, const Case& test, uint64_t seed, const fs::path& entry) {
  const TempDir scratch(entry.parent_path());
  const fs::path draft = scratch.path() / "case";
  const CaseData data = generate_case(lab, test, seed, draft / "input", draft / "expected");
  write_file(draft / kReferenceTime,
             data.reference_seconds ? fmt::to_string(*data.reference_seconds) : "");
  std::error_code error;
  if (test.secret) fs::permissions(draft, fs::perms::owner_all, error);
  if (!error) fs::remove_all(entry, error);
  if (!error) fs::rename(draft, entry, error);
  if (error)
    throw GraderFailure(fmt::format("cannot write {}: {}", entry.string(), error.message()));
}

CaseData cached_case(const Lab& lab, const Case& test, uint64_t seed) {
  Hasher key;
  key.add(program_fingerprint(lab.generator)).add(std::to_string(seed));
  for (const auto& [name, value] : test.params) key.add(name).add(value);
  const fs::path entry = cache_dir() / "cases" / key.hex();
  if (auto data = read_cache_entry(lab, entry)) return *data;

  const FileLock lock(entry.string() + ".lock");
  if (!read_cache_entry(lab, entry)) write_cache_entry(lab, test, seed, entry);
  if (auto data = read_cache_entry(lab, entry)) return *data;
  throw GraderFailure(fmt::format("{} vanished from the cache", entry.string()));
}

void require_generator(const Lab& lab, const Case& test) {
  if (!lab.generator.empty()) return;
  throw UsageError(fmt::format("{} has no generator to make the case '{}'", lab.name, test.name));
}

/// The shape in a .npy file's header, which spares reading what may be gigabytes.
uint64_t count_in_npy(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string sizes;
  file.ignore(10).ignore(1 << 16, '(');
  std::getline(file, sizes, ')');
  uint64_t count = 1;
  for (const std::string_view size : split(sizes, ',')) {
    count *= static_cast<uint64_t>(to_number(trim(size)).value_or(1));
  }
  return count;
}

uint64_t count_elements(const fs::path& path, DataType type) {
  if (path.empty()) return 0;
  const formats::Format format = formats::format_of(path).value_or(formats::Format::text);
  if (format == formats::Format::npy) return count_in_npy(path);
  if (type == DataType::text || format == formats::Format::text) {
    return fs::file_size(path) / size_of(type);
  }
  return formats::read_array(path, element_type(type)).size();
}

}  // namespace

fs::path locate_file(const fs::path& folder, const std::string& file) {
  for (const fs::path& path : {folder / file, (folder / file).replace_extension(".npy")}) {
    if (fs::is_regular_file(path)) return path;
  }
  return {};
}

bool is_committed(const Lab& lab, const Case& test) {
  // Git keeps no empty folder, so a case with no inputs has only its answers.
  return fs::is_directory(lab.datasets / test.name) || fs::is_directory(lab.expected / test.name);
}

CaseData case_data(const Lab& lab, const Case& test, const std::optional<SecretSeed>& secret) {
  if (test.secret && !secret) {
    throw UsageError(fmt::format("the case '{}' needs the secret seed", test.name));
  }
  const uint64_t seed = test.secret ? secret->seed_for(lab, test) : test.seed;
  const bool committed = is_committed(lab, test);
  if (!committed) require_generator(lab, test);
  CaseData data = committed ? committed_case(lab, test) : cached_case(lab, test, seed);
  data.seed = seed;
  return data;
}

CaseData generate_case(const Lab& lab, const Case& test, uint64_t seed,
                       const fs::path& input_folder, const fs::path& expected_folder) {
  require_generator(lab, test);
  for (const fs::path& folder : {input_folder, expected_folder}) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) continue;
    throw GraderFailure(fmt::format("cannot create {}: {}", folder.string(), error.message()));
  }
  const std::string printed = run_lab_program(
      lab.generator, {input_folder.string(), expected_folder.string(), std::to_string(seed)}, test);
  fs::path missing;
  CaseData data = collect_files(lab, input_folder, expected_folder, missing);
  if (!missing.empty()) {
    throw UsageError(fmt::format("on the case '{}', {} did not write {}", test.name,
                                 lab.generator.string(), missing.filename().string()));
  }
  data.seed = seed;
  data.reference_seconds = reference_time_in(printed);
  return data;
}

model::DataSizes data_sizes(const Lab& lab, const CaseData& data) {
  model::DataSizes sizes;
  for (size_t i = 0; i < lab.inputs.size(); ++i) {
    const uint64_t count = count_elements(data.inputs[i], lab.inputs[i].type);
    sizes.inputs += count;
    sizes.input_bytes += count * size_of(lab.inputs[i].type);
  }
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    const uint64_t count = count_elements(data.expected[i], lab.outputs[i].type);
    sizes.outputs += count;
    sizes.output_bytes += count * size_of(lab.outputs[i].type);
  }
  return sizes;
}

}  // namespace warpgrade::lab
