#include "run/loaded_case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "base/text.h"

namespace warpgrade::run {
namespace {

/// A generated file is gone when the grading ends, so only a committed one is given by its path.
std::string describe_file(const fs::path& input, const fs::path& committed) {
  constexpr size_t kLongestShown = 120;
  const bool is_short = fs::file_size(input) <= kLongestShown;
  std::string bytes(kLongestShown, '\0');
  std::ifstream file(input, std::ios::binary);
  bytes.resize(file.read(bytes.data(), kLongestShown).gcount());
  const bool is_text = !bytes.empty() && input.extension() != ".npy" && !bytes.starts_with("P5") &&
                       !bytes.starts_with("P6");
  if (!(is_text && is_short) && fs::exists(committed)) return committed.string();
  if (!is_text) return fmt::format("a generated {}", input.filename().string());
  return printable_line(
      fmt::format("{} {} \"{}\"", input.filename().string(), is_short ? "is" : "starts",
                  fmt::join(split_lines(trim(bytes)), " / ")),
      4 * kLongestShown);
}

}  // namespace

const PreparedCase& LoadedCase::prepared() const {
  const std::lock_guard lock(mutex_);
  if (!prepared_) {
    PreparedCase read = prepare_case(lab_, spec_, lab::case_data(lab_, spec_, seed_));
    if (spec_.backend != lab::Backend::gpu) sizes_ = lab::data_sizes(lab_, read.data);
    prepared_ = std::move(read);
  }
  return *prepared_;
}

const model::DataSizes& LoadedCase::sizes() const {
  prepared();
  return sizes_;
}

const Dependence& LoadedCase::dependence() const {
  const PreparedCase& test = prepared();
  const std::lock_guard lock(mutex_);
  if (!dependence_) dependence_.emplace(lab_, test);
  return *dependence_;
}

uintmax_t LoadedCase::input_file_bytes() const {
  uintmax_t bytes = 0;
  for (const fs::path& input : prepared().data.inputs) bytes += fs::file_size(input);
  return bytes;
}

std::string LoadedCase::describe_input() const {
  std::vector<std::string> parts;
  for (const fs::path& input : prepared().data.inputs)
    parts.push_back(describe_file(input, lab_.datasets / spec_.name / input.filename()));
  if (!spec_.args.empty()) parts.push_back(fmt::format("arguments {}", fmt::join(spec_.args, " ")));
  for (const auto& [name, value] : spec_.set) parts.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace warpgrade::run
