#include "run/loaded_case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"

namespace warpgrade::run {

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
  constexpr uintmax_t kLongestShown = 120;
  std::vector<std::string> parts;
  parts.reserve(prepared().data.inputs.size());
  for (const fs::path& input : prepared().data.inputs) {
    const std::string bytes = fs::file_size(input) <= kLongestShown ? read_file(input) : "";
    if (bytes.empty() || input.extension() == ".npy" || bytes.starts_with("P5") ||
        bytes.starts_with("P6")) {
      parts.push_back(input.string());
    } else {
      parts.push_back(printable_line(fmt::format("{} is \"{}\"", input.filename().string(),
                                                 fmt::join(split_lines(trim(bytes)), " / ")),
                                     4 * kLongestShown));
    }
  }
  if (!spec_.args.empty()) parts.push_back(fmt::format("arguments {}", fmt::join(spec_.args, " ")));
  for (const auto& [name, value] : spec_.set) parts.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace warpgrade::run
