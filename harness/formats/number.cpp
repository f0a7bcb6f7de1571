#include "formats/number.h"

#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace warpgrade::formats {
namespace {

template <class T>
std::errc from_word(std::string_view word, T& value) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

/// Tells a number that is too close to zero from one that is too large.
bool is_vanishing(std::string_view word) {
  const size_t exponent = word.find_first_of("eE");
  if (exponent != std::string_view::npos) return word.substr(exponent + 1).starts_with('-');
  return word.find('.') < word.find_first_of("123456789");
}

/// Returns the reason for a failure, to follow the number in a message.
template <class T>
std::optional<std::string> narrow_number(long double value, T& cell) {
  const auto too_large = [] {
    return "does not fit in " + std::string(name_of(element_type_of<T>()));
  };
  if constexpr (std::is_floating_point_v<T>) {
    cell = static_cast<T>(value);
    if (std::isinf(cell) && !std::isinf(value)) return too_large();
  } else {
    if (value != std::floor(value)) return "is not a whole number";
    const long double least = sizeof(T) == 4 ? INT32_MIN : 1.0L * std::numeric_limits<T>::min();
    const long double most = sizeof(T) == 4 ? UINT32_MAX : 1.0L * std::numeric_limits<T>::max();
    if (value < least || value > most) return too_large();
    cell = value < 0 ? static_cast<T>(static_cast<int64_t>(value))
                     : static_cast<T>(static_cast<uint64_t>(value));
  }
  return std::nullopt;
}

template <class T>
std::optional<std::string> convert_word(std::string_view word, T& cell) {
  if (T value{}; from_word(word, value) == std::errc{}) {
    cell = value;
    return std::nullopt;
  }
  // A whole number written as 12.000 keeps all of its digits.
  const size_t point = word.find('.');
  if (point != word.npos && word.find_first_not_of('0', point + 1) == word.npos &&
      from_word(word.substr(0, point), cell) == std::errc{}) {
    return std::nullopt;
  }
  const std::optional<double> value = parse_number(word);
  if (!value) return "is not a number";
  if (std::is_integral_v<T> && std::abs(*value) > 0x1p53) {
    return "cannot be held exactly in " + std::string(name_of(element_type_of<T>()));
  }
  return narrow_number(*value, cell);
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  double value = 0;
  const std::errc error = from_word(word, value);
  if (error == std::errc{}) return value;
  if (error == std::errc::result_out_of_range && is_vanishing(word)) return 0.0;
  return std::nullopt;
}

std::string unseen_cause(std::string_view word) {
  if (word.find("\u00A0") != word.npos) return "; it holds a no-break space (U+00A0)";
  if (is_utf8(word) && word.find('\0') == word.npos) return "";
  return "; save the file as UTF-8";
}

std::optional<std::string> store_number(std::string_view word, Array& array, size_t index) {
  const auto reason = with_type(
      array.type(), [&]<class T>(T) { return convert_word(word, array.values<T>()[index]); });
  if (!reason) return std::nullopt;
  return "'" + printable_line(word, 40) + "' " + *reason + unseen_cause(word);
}

std::optional<std::string> store_number(long double value, Array& array, size_t index) {
  return with_type(array.type(),
                   [&]<class T>(T) { return narrow_number(value, array.values<T>()[index]); });
}

}  // namespace warpgrade::formats
