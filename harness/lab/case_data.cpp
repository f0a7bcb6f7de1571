#include "lab/case_data.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/data_file.h"
#include "lab/lab_program.h"
#include "lab/reference.h"
#include "lab/spec_sections.h"
#include "lab/spelling.h"
#include "lab/staleness.h"
#include "store/folder_cache.h"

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

std::optional<double> reference_time_in(std::string_view printed) {
  for (const std::string_view line : split_lines(printed)) {
    if (line.starts_with(kReferenceTime))
      return to_number(trim(line.substr(kReferenceTime.size())));
  }
  return std::nullopt;
}

store::Folder generated_folder(const Lab& lab, const Case& test, uint64_t seed,
                               const std::string& key) {
  constexpr int kShareOfCache = 8;  // one case for a real GPU can be larger than all builds
  const store::FolderCache cache = store::FolderCache::named("cases", kShareOfCache);
  if (store::Folder found = cache.find(key)) return found;
  const store::FolderCache::Lock lock = cache.lock(key);
  if (store::Folder found = cache.find(key)) return found;
  store::Folder draft = store::FolderCache::draft();
  const CaseData data =
      generate_case(lab, test, seed, draft->path() / "input", draft->path() / "expected");
  write_file(draft->path() / kReferenceTime,
             data.reference_seconds ? fmt::to_string(*data.reference_seconds) : "");
  cache.publish(*draft, key);
  return draft;
}

/// This process's copy, which lasts as long as it does.
store::Folder own_copy(const Lab& lab, const Case& test, uint64_t seed) {
  const std::string key = recipe_of_case(lab, test, seed);
  static std::mutex mutex;
  static std::map<std::string, store::Folder> copies;
  std::unique_lock lock(mutex);
  if (const auto found = copies.find(key); found != copies.end()) return found->second;
  lock.unlock();
  const store::Folder made = generated_folder(lab, test, seed, key);
  lock.lock();
  return copies.emplace(key, made).first->second;
}

CaseData cached_case(const Lab& lab, const Case& test, uint64_t seed) {
  const store::Folder folder = own_copy(lab, test, seed);
  // The folder is opened a crack for a program that reads a large input where it lies.
  make_private_folder(folder->path() / "expected");
  fs::path missing;
  CaseData data =
      collect_files(lab, folder->path() / "input", folder->path() / "expected", missing);
  if (!missing.empty()) {
    throw UsageError(fmt::format("on the case '{}', {} did not write {}", test.name,
                                 lab.generator.string(), missing.filename().string()));
  }
  data.reference_seconds = to_number(read_file(folder->path() / kReferenceTime));
  return data;
}

/// The committed inputs that a reference is to answer, where no generator makes them.
std::vector<fs::path> given_inputs(const Lab& lab, const Case& test) {
  const bool is_given = lab.generator.empty() || !has_committed_answers(lab, test);
  return is_given && !lab.reference.empty() ? entries_of(lab.datasets / test.name)
                                            : std::vector<fs::path>();
}

void require_generator(const Lab& lab, const Case& test) {
  if (can_generate(lab, test)) return;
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

CaseData committed_case(const Lab& lab, const Case& test) {
  fs::path missing;
  CaseData data = collect_files(lab, lab.datasets / test.name, lab.expected / test.name, missing);
  if (missing.empty()) return data;
  throw UsageError(fmt::format("the case '{}' needs the file {}", test.name, missing.string()));
}

bool has_committed_answers(const Lab& lab, const Case& test) {
  return lab.reference.empty() ? is_committed(lab, test)
                               : fs::is_directory(lab.expected / test.name);
}

bool can_generate(const Lab& lab, const Case& test) {
  return (!lab.generator.empty() || !lab.reference.empty()) &&
         !fs::exists(lab.expected / test.name / "by-hand");
}

std::string recipe_of_case(const Lab& lab, const Case& test, uint64_t seed) {
  Hasher hasher;
  if (!lab.generator.empty()) hasher.add(program_fingerprint(lab.generator));
  if (!lab.reference.empty()) hasher.add(reference_fingerprint(lab, test));
  for (const fs::path& file : given_inputs(lab, test))
    hasher.add(file.filename().string()).add(read_file(file));
  hasher.add(std::to_string(seed));
  for (const auto& [name, value] : test.params) hasher.add(name).add(value);
  return hasher.hex();
}

CaseData case_data(const Lab& lab, const Case& test, const std::optional<SecretSeed>& secret) {
  if (lab.inputs.empty() && lab.outputs.empty()) return {};
  if (test.secret && !secret) {
    throw UsageError(fmt::format("the case '{}' needs the secret seed", test.name));
  }
  const uint64_t seed = test.secret ? secret->seed_for(lab, test) : test.seed;
  const bool committed = has_committed_answers(lab, test);
  if (!committed) require_generator(lab, test);
  CaseData data = committed ? committed_case(lab, test) : cached_case(lab, test, seed);
  if (committed) require_fresh(lab, test, data);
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
  const std::vector<fs::path> given = given_inputs(lab, test);
  for (const fs::path& file : given) write_file(input_folder / file.filename(), read_file(file));
  std::string printed;
  if (given.empty() && !lab.generator.empty()) {
    printed = run_lab_program(lab.generator, {input_folder.string(), expected_folder.string()},
                              seed, test);
  }
  if (!lab.reference.empty()) run_reference(lab, test, input_folder, expected_folder);
  fs::path missing;
  CaseData data = collect_files(lab, input_folder, expected_folder, missing);
  if (!missing.empty()) {
    throw UsageError(lab.generator.empty()
                         ? fmt::format("the case '{}' needs the file {}", test.name,
                                       (lab.datasets / test.name / missing.filename()).string())
                         : fmt::format("on the case '{}', {} did not write {}", test.name,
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
