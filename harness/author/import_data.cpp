#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "author/import_parts.h"
#include "base/text.h"
#include "formats/data_file.h"
#include "formats/number.h"

namespace warpgrade::author::importing {
namespace {

using formats::Format;

struct ReadFile {
  formats::Array values;
  std::optional<std::string> text;    ///< where the values are written as digits
  std::optional<std::string> mended;  ///< the contents, if they could not be read as they were
  std::string mending;                ///< what was changed
};

/// The size line that a raw file lacks. A first word that cannot be a size proves that it does.
std::string missing_size_line(const fs::path& file, std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  const std::optional<double> first =
      words.empty() ? std::nullopt : formats::parse_number(words[0]);
  if (!first || (*first >= 0 && *first == std::floor(*first))) return {};
  const size_t width = split_words(split_lines(trim(text))[0]).size();
  if (width > 1 && width < words.size()) return fmt::format("{} {}\n", words.size() / width, width);
  const auto side = static_cast<size_t>(std::lround(std::sqrt(words.size())));
  const bool square_mask = to_lower(file.stem().string()) == "mask" && side * side == words.size();
  return square_mask ? fmt::format("{} {}\n", side, side) : fmt::format("{}\n", words.size());
}

bool is_whole_image(std::string_view contents) {
  try {
    formats::parse_array(contents, Format::image, "");
    return true;
  } catch (const formats::DataError&) {
    return false;
  }
}

/// Some generators mark a grey image P6, as if it had colour. Its exact length tells it from a
/// colour image that was cut short.
ReadFile read_course_image(const fs::path& file, const std::string& contents) {
  try {
    return {.values = formats::parse_array(contents, Format::image, file.native())};
  } catch (const formats::DataError&) {
    if (!contents.starts_with("P6")) throw;
    const std::string grey = "P5" + contents.substr(2);
    if (!is_whole_image(grey) || is_whole_image(grey.substr(0, grey.size() - 1))) throw;
    return {.values = formats::parse_array(grey, Format::image, file.native()),
            .mended = grey,
            .mending = "is marked P6 but holds a grey image; its copy is marked P5"};
  }
}

/// Some generators write a text as its length and then a character on each line. Read as it is,
/// half of it would be line ends.
ReadFile read_course_text(const fs::path& file, const std::string& contents) {
  ReadFile read;
  const std::vector<std::string_view> lines = split_lines(contents);
  const bool is_listed = lines.size() > 2 && lines[0] == std::to_string(lines.size() - 1) &&
                         std::all_of(lines.begin() + 1, lines.end(),
                                     [](std::string_view line) { return line.size() == 1; });
  if (is_listed) {
    read.mended = fmt::format("{}", fmt::join(lines.begin() + 1, lines.end(), ""));
    read.mending =
        "has a count and then a character on each line; its copy has only the characters";
  }
  read.values = formats::parse_array(read.mended.value_or(contents), Format::text, file.native());
  return read;
}

ReadFile read_course_file(const fs::path& file) {
  const Format format = formats::format_of(file).value_or(Format::text);
  const std::string contents = read_file(file);
  if (format == Format::image) return read_course_image(file, contents);
  if (format == Format::text) return read_course_text(file, contents);
  if (format == Format::npy)
    return {.values = formats::parse_array(contents, format, file.native())};
  ReadFile read{.text = decode_text(contents)};
  try {
    read.values =
        formats::parse_array(*read.text, format, file.native(), formats::ElementType::float64);
  } catch (const formats::DataError&) {
    const std::string size_line = format == Format::raw ? missing_size_line(file, *read.text) : "";
    if (size_line.empty()) throw;
    read.mended = size_line + *read.text;
    read.mending = fmt::format("has no size line; its copy starts with '{}'", trim(size_line));
    read.values = formats::parse_array(*read.mended, format, file.native());
  }
  return read;
}

/// The last file is the expected one.
uint64_t estimate_work(const std::vector<ReadFile>& files) {
  // A thread for each bin that reads every value, or a 3D stencil, costs hundreds for each value.
  constexpr uint64_t kWorkForEachValue = 200;
  uint64_t values = 0;
  for (const ReadFile& file : files) values += file.values.size();
  const formats::Shape& first = files.front().values.shape();
  const formats::Array& answer = files.back().values;
  const bool like_a_product = files.size() == 3 && first.size() == 2 && answer.shape().size() == 2;
  return kWorkForEachValue * values +
         (like_a_product ? answer.size() * std::max(first[0], first[1]) : 0);
}

std::optional<int> steepest_step_of(const formats::Array& input, const formats::Array& output) {
  if (input.shape().size() != 3 || input.shape() != output.shape()) return std::nullopt;
  const auto level = [](double sample) {
    return static_cast<int>(std::lround(std::clamp(sample * 255, 0.0, 255.0)));
  };
  std::map<int, int> curve;
  for (size_t i = 0; i < input.size(); ++i) {
    const int mapped = level(output.number(i));
    if (curve.try_emplace(level(input.number(i)), mapped).first->second != mapped)
      return std::nullopt;
  }
  int steepest = 0;
  for (const auto& [from, to] : curve) {
    const auto next = curve.upper_bound(from);
    if (next == curve.end()) break;
    if (next->second < to) return std::nullopt;
    if (next->first == from + 1) steepest = std::max(steepest, next->second - to);
  }
  return steepest;
}

void measure_case(const FoundCase& found, const std::vector<std::string>& names, Measured& measured,
                  ImportReport& report) {
  std::vector<fs::path> paths;
  std::vector<ReadFile> files;
  for (const std::string& name : names) {
    if (!found.files.contains(name)) throw formats::DataError("it has no " + name);
    files.push_back(read_course_file(paths.emplace_back(found.files.at(name))));
  }
  UsableCase usable{.name = found.name,
                    .inputs = {paths.begin(), paths.end() - 1},
                    .expected = paths.back(),
                    .work = estimate_work(files)};
  for (size_t i = 0; i < files.size(); ++i) {
    compare::Digits& digits = i < measured.inputs.size() ? measured.inputs[i] : measured.expected;
    digits.add(files[i].values, files[i].text);
    if (!files[i].mended) continue;
    usable.mended[paths[i]] = *files[i].mended;
    report.warnings.push_back(fmt::format("{} {}", paths[i].string(), files[i].mending));
  }
  const bool images = formats::format_of(usable.expected) == Format::image &&
                      formats::format_of(paths[0]) == Format::image;
  const auto step = images && files.size() == 2 ? steepest_step_of(files[0].values, files[1].values)
                                                : std::nullopt;
  measured.steepest_step =
      step && measured.steepest_step ? std::max(step, measured.steepest_step) : std::nullopt;
  measured.matrix |= files.back().values.shape().size() == 2;
  measured.cases.push_back(std::move(usable));
}

}  // namespace

Measured measure_cases(const Layout& layout, const std::vector<std::string>& inputs,
                       ImportReport& report) {
  Measured measured{.inputs = std::vector<compare::Digits>(inputs.size())};
  std::vector<std::string> names = inputs;
  names.push_back(layout.expected);
  std::string first_problem;
  for (const FoundCase& found : layout.cases) {
    // Other folders may lie among the cases.
    if (std::ranges::none_of(names,
                             [&](const std::string& name) { return found.files.contains(name); }))
      continue;
    try {
      measure_case(found, names, measured, report);
    } catch (const formats::DataError& error) {
      report.warnings.push_back(fmt::format("case {} is left out: {}", found.name, error.what()));
      if (first_problem.empty())
        first_problem = fmt::format("case {}: {}", found.name, error.what());
    }
  }
  if (measured.cases.empty()) {
    throw UsageError(
        fmt::format("no case in {} can be used; {}", layout.folder.string(), first_problem));
  }
  return measured;
}

}  // namespace warpgrade::author::importing
