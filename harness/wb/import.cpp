#include "base/text.h"
#include "channel/writer.h"
#include "formats/input_file.h"
#include "formats/number.h"
#include "wb/invocation.h"
#include "wb/support.h"

namespace warpgrade::wb {
namespace {

using formats::Array;
using formats::DataError;
using formats::ElementType;
using formats::Format;

bool is_lab_input(const char* file) {
  const char* inputs = std::getenv(kInputsVariable);
  const std::vector<std::string_view> names = split_lines(inputs == nullptr ? "" : inputs);
  return std::find(names.begin(), names.end(), file) != names.end();
}

/// A lab's input that is unreadable in any type is no fault of the student.
bool is_broken_lab_input(const char* file) {
  if (!is_lab_input(file)) return false;
  try {
    formats::read_array(file);
    return false;
  } catch (const DataError&) {
    return true;
  }
}

template <class Read>
auto read_or_stop(const char* file, Read read) {
  if (file == nullptr) {
    stop_program(
        "wbImport: the program asks for more input files than it was given; name them after -i, or "
        "check it against its own lab with grade LAB");
  }
  if (is_graded() && !wbFile_existsQ(file)) {
    stop_program(wbString("wbImport: ", file,
                          " is not one of the lab's inputs, and a graded program is not given the "
                          "answer; is the program for another lab?"));
  }
  try {
    return read();
  } catch (const DataError& error) {
    if (is_broken_lab_input(file)) {
      channel::send(channel::NamedRecord{"wb-data-error", {{"message", error.what()}}});
    }
    stop_program(error.what());
  } catch (const std::bad_alloc&) {
    stop_program(wbString(file, ": there is no memory for its values"));
  }
}

Array read_bytes(const char* file) {
  if (formats::format_of(file) == Format::npy) return formats::read_array(file);
  return formats::parse_array(formats::InputFile(file).contents(), Format::text, file);
}

/// libwb gives a .txt file's bytes whatever the type, while the single header ignores extensions.
Array read_numbers(const char* file, ElementType type) {
  if (formats::format_of(file) != Format::text) return formats::read_array(file, type);
  try {
    return formats::parse_array(formats::InputFile(file).contents(), Format::raw, file, type);
  } catch (const DataError&) {
    return read_bytes(file);
  }
}

/// A program that asks for a vector settles whether "1,5" is one number or two.
Array read_vector(const char* file, ElementType type) {
  if (formats::format_of(file) == Format::csv && type == ElementType::float32) {
    try {
      const std::string text = "sep=;\n" + decode_text(formats::InputFile(file).contents());
      Array column = formats::parse_array(text, Format::csv, file, type);
      if (column.shape()[0] > 1 && text.find('.') == text.npos) return column;
    } catch (const DataError&) {
      return read_numbers(file, type);
    }
  }
  return read_numbers(file, type);
}

Array widen_bytes(const Array& bytes) {
  const std::span<const uint8_t> narrow = bytes.values<uint8_t>();
  return Array::of(std::vector<uint32_t>(narrow.begin(), narrow.end()));
}

/// Without `columns`, a matrix reports its rows, but a single row reports its length.
void* give_away(Array array, int* rows, int* columns) {
  const formats::Shape& shape = array.shape();
  const bool as_vector = shape.size() == 1 || (columns == nullptr && shape[0] == 1);
  const size_t row_count = as_vector ? array.size() : shape[0];
  if (rows != nullptr) *rows = static_cast<int>(row_count);
  if (columns != nullptr) {
    *columns =
        as_vector ? 1 : static_cast<int>(row_count == 0 ? shape[1] : array.size() / row_count);
  }
  return std::move(array).release();
}

}  // namespace
}  // namespace warpgrade::wb

using namespace warpgrade;

void* wbImport(const char* file, int* rows, int* columns, const char* type) {
  const std::string_view name = type == nullptr ? "Real" : type;
  const auto read = [&] {
    if (name == "Text") return wb::read_bytes(file);
    const auto element = name == "Real" ? wb::ElementType::float32 : wb::ElementType::int32;
    return columns == nullptr ? wb::read_vector(file, element) : wb::read_numbers(file, element);
  };
  return wb::give_away(wb::read_or_stop(file, read), rows, columns);
}

void* wbImport(const char* file, int* rows, const char* type) {
  return wbImport(file, rows, nullptr, type);
}

float* wbImport(const char* file, int* rows, int* columns) {
  return static_cast<float*>(wbImport(file, rows, columns, "Real"));
}

float* wbImport(const char* file, int* rows) {
  return static_cast<float*>(wbImport(file, rows, nullptr, "Real"));
}

void* wbImportInts(const char* file, int* rows, int* columns) {
  const auto read = [&] {
    try {
      wb::Array numbers = wb::read_numbers(file, wb::ElementType::int32);
      if (numbers.type() == wb::ElementType::uint8) return wb::widen_bytes(numbers);
      return numbers;
    } catch (const wb::DataError&) {
      // With fractions in the file, the program can only mean libwb's floats, seen as bits.
      return wb::read_numbers(file, wb::ElementType::float32);
    }
  };
  return wb::give_away(wb::read_or_stop(file, read), rows, columns);
}

unsigned int* wbImportChar(const char* file, int* length) {
  const wb::Array bytes = wb::read_or_stop(file, [&] { return wb::read_bytes(file); });
  return static_cast<unsigned int*>(wb::give_away(wb::widen_bytes(bytes), length, nullptr));
}

wbImage_t wbPPM_import(const char* file) {
  wb::Array image = wb::read_or_stop(file, [&] {
    if (formats::format_of(file) == wb::Format::npy)
      return formats::read_array(file, wb::ElementType::float32);
    return formats::parse_array(formats::InputFile(file).contents(), wb::Format::image, file);
  });
  if (image.shape().size() > 3)
    wb::stop_program(wbString(file, ": an image has at most three sizes"));
  std::vector<int> sizes(image.shape().begin(), image.shape().end());
  sizes.resize(3, 1);
  return wbImage_new(sizes[1], sizes[0], sizes[2], static_cast<float*>(std::move(image).release()));
}

wbImage_t wbImport(const char* file) { return wbPPM_import(file); }

int wbImport_flag(const char* file) {
  return wb::read_or_stop(file, [&] {
    const std::string text = decode_text(formats::InputFile(file).contents());
    const std::vector<std::string_view> words = split_words(text);
    wb::Array flag(wb::ElementType::int32, {1});
    if (const auto problem = formats::store_number(words.empty() ? "" : words[0], flag, 0)) {
      throw wb::DataError(wbString(file, ":1:1: ", *problem));
    }
    return flag.values<int>()[0];
  });
}
