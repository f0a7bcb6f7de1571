// wbSolution. Under `grade` it sends the answer out of the process. Alone, it compares the answer
// with the expected file, as a convenience that nobody's marks rest on.

#include <filesystem>

#include "base/text.h"
#include "channel/writer.h"
#include "compare/digits.h"
#include "formats/input_file.h"
#include "wb/support.h"

/// The virtual GPU's runtime defines this, to check where the answer came from.
extern "C" [[gnu::weak]] void warpgrade_answer_handed_in(const void* data, size_t bytes,
                                                         const char* file, int line);

namespace warpgrade::wb {
namespace {

using formats::Array;
using formats::ElementType;

struct HandedIn {
  Array values;
  bool type_from_source = true;
  bool is_image = false;
};

std::string type_flag(const wbArg_t& args) {
  return to_lower(args.type == nullptr ? "" : args.type);
}

/// The element type that the lab or -t names.
std::optional<ElementType> named_type(const wbArg_t& args) {
  if (is_graded()) return graded_answer_type();
  const std::string flag = type_flag(args);
  if (flag.empty()) return std::nullopt;
  if (flag.starts_with("integral_") || flag == "histogram") return ElementType::int32;
  if (flag == "text") return ElementType::uint8;
  if (flag == "vector" || flag == "matrix" || flag == "image") return ElementType::float32;
  stop_program("wbSolution: -t " + printable_line(flag) +
               " is none of vector, matrix, integral_vector, histogram, image and text");
}

/// libwb ignores a pointer's type, so some programs keep integers behind a float*. Read as floats,
/// small integers are subnormal, which real answers never are.
bool holds_integer_bits(const Array& floats) {
  const std::span<const float> values = floats.values<float>();
  const auto is_subnormal = [](float value) { return std::fpclassify(value) == FP_SUBNORMAL; };
  const auto is_normal = [](float value) { return std::isnormal(value); };
  return std::count_if(values.begin(), values.end(), is_subnormal) >
         std::count_if(values.begin(), values.end(), is_normal);
}

void tell_runtime(const void* data, ElementType type, const std::vector<long long>& sizes,
                  wb_detail::Caller caller) {
  double cells = 1;
  for (const long long size : sizes) cells *= static_cast<double>(std::max(size, 0LL));
  if (warpgrade_answer_handed_in == nullptr || data == nullptr || cells > formats::kMaxCells)
    return;
  warpgrade_answer_handed_in(data, static_cast<size_t>(cells) * size_of(type), caller.file,
                             caller.line);
}

HandedIn take_values(const wbArg_t& args, const wb_detail::Values& values,
                     const std::vector<long long>& sizes, wb_detail::Caller caller) {
  const std::optional<ElementType> declared = type_of(values);
  const ElementType named = named_type(args).value_or(ElementType::float32);
  const ElementType type = declared.value_or(named);
  tell_runtime(values.data, type, sizes, caller);
  Array array = copy_values("wbSolution", values.data, type, sizes);
  if (type == ElementType::float32 && is_integer(named) && size_of(named) == 4 &&
      holds_integer_bits(array)) {
    return {.values = Array(named, array.shape(), array.bytes()), .type_from_source = false};
  }
  return {.values = std::move(array), .type_from_source = declared.has_value()};
}

HandedIn take_image(const wbImage_t& image, wb_detail::Caller caller) {
  tell_runtime(image->data, ElementType::float32, {image->height, image->width, image->channels},
               caller);
  return {.values = copy_image("wbSolution", image), .is_image = true};
}

void sort_values(Array& array) {
  with_type(array.type(), [&]<class T>(T) {
    const std::span<T> values = array.values<T>();
    std::sort(values.begin(), values.end(), [](T a, T b) { return std::strong_order(a, b) < 0; });
  });
}

std::optional<compare::Difference> compare_numbers(const wbArg_t& args, std::string_view contents,
                                                   formats::Format format, Array& got) {
  Array expected = formats::parse_array(contents, format, args.expectedOutput);
  compare::Digits digits;
  digits.add(expected, format == formats::Format::npy ? std::nullopt : std::optional(contents));
  const bool exact =
      digits.whole && (is_integer(got.type()) || is_integer(named_type(args).value_or(got.type())));
  if (exact && is_integer(got.type()) && size_of(got.type()) >= 4) {
    // Doubles lose digits past 2^53, and would tell int from unsigned.
    expected = formats::parse_array(contents, format, args.expectedOutput, got.type());
  }
  if (type_flag(args).ends_with("/sorted")) {
    sort_values(expected);
    sort_values(got);
  }
  return compare::compare_arrays(expected, got,
                                 exact ? compare::Tolerance{} : tolerance_for(digits));
}

std::optional<compare::Difference> difference_from_file(const wbArg_t& args, HandedIn& answer) {
  using formats::Format;
  const Format format = formats::format_of(args.expectedOutput).value_or(Format::raw);
  Array& got = answer.values;
  if (answer.is_image || format == Format::image) {
    return compare::compare_images(formats::read_array(args.expectedOutput), got);
  }
  const formats::InputFile file(args.expectedOutput);
  if (size_of(got.type()) == 1 && (format == Format::text || type_flag(args) == "text")) {
    return compare::compare_arrays(Array(got.type(), {file.contents().size()}, file.contents()),
                                   got);
  }
  return compare_numbers(args, file.contents(), format == Format::text ? Format::raw : format, got);
}

void write_output(const wbArg_t& args, const HandedIn& answer) {
  if (args.outputFile == nullptr) return;
  std::vector<const char*> precious(args.inputFiles, args.inputFiles + args.inputCount);
  if (args.expectedOutput != nullptr) precious.push_back(args.expectedOutput);
  for (const char* file : precious) {
    if (std::error_code ignored; std::filesystem::equivalent(file, args.outputFile, ignored)) {
      std::fprintf(stderr, "wbSolution: -o would overwrite %s, so nothing is written\n", file);
      fail_at_exit();
      return;
    }
  }
  save_array(args.outputFile, answer.values,
             answer.is_image ? std::optional(formats::Format::image) : std::nullopt);
}

bool deliver(const wbArg_t& args, HandedIn answer, wb_detail::Caller caller, bool announce) {
  note_answer();
  if (is_graded()) {
    channel::send({.type = answer.values.type(),
                   .type_from_source = answer.type_from_source,
                   .shape = answer.values.shape(),
                   .is_image = answer.is_image,
                   .place = {caller.file, caller.line}},
                  answer.values.bytes());
    return true;
  }
  write_output(args, answer);
  if (args.expectedOutput == nullptr) {
    if (announce) std::puts("The solution was not checked: no expected file was given (-e FILE)");
    return false;
  }
  std::optional<compare::Difference> difference;
  try {
    difference = difference_from_file(args, answer);
  } catch (const formats::DataError& error) {
    stop_program(error.what());
  }
  if (!announce) return !difference;
  std::puts(difference ? "The solution is NOT correct" : "The solution is correct");
  if (difference) {
    std::puts(difference->message.c_str());
    if (!difference->hint.empty()) std::puts(difference->hint.c_str());
    fail_at_exit();
  }
  std::fflush(stdout);
  return !difference;
}

}  // namespace
}  // namespace warpgrade::wb

using namespace warpgrade;

bool wb_detail::hand_in(const wbArg_t& args, Values values, long long rows,
                        const long long* columns, Caller caller) {
  std::vector<long long> sizes{rows};
  if (columns != nullptr) sizes.push_back(*columns);
  return wb::deliver(args, wb::take_values(args, values, sizes, caller), caller, true);
}

wbBool wbSolution(const wbArg_t& args, const wbImage_t& image, wb_detail::Caller caller) {
  return wb::deliver(args, wb::take_image(image, caller), caller, true);
}

wbBool wbSolution(const char* expected, const char* output, const char* type, const void* data,
                  int rows, int columns, wb_detail::Caller caller) {
  const wbArg_t args{.expectedOutput = const_cast<char*>(expected),
                     .outputFile = const_cast<char*>(output),
                     .type = const_cast<char*>(type)};
  return wb::deliver(args, wb::take_values(args, {.data = data}, {rows, columns}, caller), caller,
                     false);
}
