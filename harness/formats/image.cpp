// Netpbm grey and colour images, and libwb's S6, whose size line adds a count of channels.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "formats/codecs.h"

namespace warpgrade::formats {
namespace {

constexpr uint64_t kLargestSample = 65535;

class ImageScanner {
 public:
  explicit ImageScanner(const Source& source) : source_(source), rest_(source.contents.substr(2)) {}

  /// The next number, past blanks and comments.
  uint64_t number(const char* what, uint64_t least, uint64_t most) {
    constexpr std::string_view kBlanks = " \t\r\n";
    skip_to(rest_.find_first_not_of(kBlanks));
    while (rest_.starts_with('#')) {
      skip_to(rest_.find_first_of("\r\n"));
      skip_to(rest_.find_first_not_of(kBlanks));
    }
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || value < least || value > most) {
      source_.fail(rest_, std::string("expected ") + what + ", from " + with_commas(least) +
                              " to " + with_commas(most));
    }
    skip_to(end - rest_.data());
    return value;
  }

  std::string_view rest() const { return rest_; }

  /// What follows the header. One blank ends it, since the first sample may look like a blank too.
  std::string_view binary_samples(bool crlf_header) {
    const size_t after_blanks = std::min(rest_.find_first_not_of(" \t"), rest_.size());
    const std::string_view line_end = crlf_header ? "\r\n" : "\n";
    const bool ends_line = rest_.substr(after_blanks).starts_with(line_end);
    skip_to(ends_line ? after_blanks + line_end.size() : 1);
    return rest_;
  }

 private:
  void skip_to(size_t offset) { rest_.remove_prefix(std::min(offset, rest_.size())); }

  const Source& source_;
  std::string_view rest_;
};

/// A file written in Windows' text mode has a CR before every sample of value 10.
std::optional<std::string> undo_text_mode(std::string_view samples, uint64_t needed) {
  std::string undone;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (samples[i] == '\n' && (i == 0 || samples[i - 1] != '\r')) return std::nullopt;
    if (!samples.substr(i).starts_with("\r\n")) undone += samples[i];
  }
  if (undone.size() < needed) return std::nullopt;
  return undone;
}

/// Some generators print their samples as numbers under a binary header.
bool are_printed_samples(std::string_view samples, uint64_t count) {
  return count > 1 && samples.find_first_not_of("0123456789 \t\r\n") == samples.npos &&
         split_words(samples).size() == count;
}

[[noreturn]] void fail_on_magic(const Source& source) {
  const std::string_view start = source.contents;
  const char* actual = start.starts_with("\xFF\xD8")  ? "a JPEG"
                       : start.starts_with("\x89PNG") ? "a PNG"
                                                      : nullptr;
  if (actual != nullptr)
    source.fail(std::string("this is ") + actual + " image; convert it to PPM");
  source.fail(start, "an image must start with P2, P3, P5, P6 or S6");
}

}  // namespace

Array parse_image(const Source& source) {
  const std::string_view magic = source.contents.substr(0, 2);
  const bool text_magic = magic == "P2" || magic == "P3";
  if (!text_magic && magic != "P5" && magic != "P6" && magic != "S6") fail_on_magic(source);
  ImageScanner scanner(source);
  const uint64_t width = scanner.number("the width", 1, kMaxCells);
  const uint64_t height = scanner.number("the height", 1, kMaxCells);
  uint64_t channels = magic == "P2" || magic == "P5" ? 1 : 3;
  if (magic == "S6") channels = scanner.number("the channels", 1, kMaxCells);
  const uint64_t largest = scanner.number("the largest sample", 1, kLargestSample);
  const Shape shape{height, width, channels};

  const bool as_text = text_magic || are_printed_samples(scanner.rest(), source.cells_of(shape));
  const uint64_t sample_bytes = largest > 255 && !as_text ? 2 : 1;
  const uint64_t needed = source.cells_of(shape) * sample_bytes;
  const size_t first_line_end = source.contents.find('\n');
  const bool crlf =
      first_line_end != std::string_view::npos && source.contents[first_line_end - 1] == '\r';
  std::string_view samples = as_text ? source.contents : scanner.binary_samples(crlf);
  const auto undone = crlf && !as_text ? undo_text_mode(samples, needed) : std::nullopt;
  if (undone) samples = *undone;
  if (samples.size() < needed) {
    source.fail("a " + describe({width, height}) + " image needs " + with_commas(needed) +
                " bytes of samples, but the file holds " + with_commas(samples.size()));
  }

  Array image(ElementType::float32, shape);
  const char* next = samples.data();
  for (float& value : image.values<float>()) {
    uint64_t sample =
        as_text ? scanner.number("a sample", 0, largest) : static_cast<uint8_t>(*next++);
    if (sample_bytes == 2) sample = sample << 8 | static_cast<uint8_t>(*next++);
    value = static_cast<float>(sample) / static_cast<float>(largest);
  }
  return image;
}

std::string serialize_image(const Array& array) {
  Shape shape = array.shape();
  shape.resize(3, 1);
  const uint64_t channels = shape[2];
  std::string bytes = channels == 1 ? "P5\n" : channels == 3 ? "P6\n" : "S6\n";
  bytes += std::to_string(shape[1]) + ' ' + std::to_string(shape[0]);
  if (bytes[0] == 'S') bytes += ' ' + std::to_string(channels);
  bytes += "\n255\n";
  for (size_t i = 0; i < array.size(); ++i) {
    const double value = array.number(i);
    bytes += static_cast<char>(value > 0 ? std::lround(std::min(value, 1.0) * 255) : 0);
  }
  return bytes;
}

}  // namespace warpgrade::formats
