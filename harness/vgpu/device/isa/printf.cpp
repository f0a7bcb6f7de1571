#include "vgpu/device/isa/printf.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

namespace warpgrade::vgpu {
namespace {

template <class T>
std::string printed(const std::string& specification, T value) {
  // The buffer's size also bounds what a huge field width can cost.
  std::array<char, 1 << 13> text;
  const int length = std::snprintf(text.data(), text.size(), specification.c_str(), value);
  return {text.data(), std::clamp<size_t>(std::max(length, 0), 0, text.size() - 1)};
}

/// `flags` is the % with any flags, width and precision.
std::string printed_conversion(const std::string& flags, const std::string& length, char conversion,
                               const PrintfArguments& arguments) {
  const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != set.npos; };
  if (conversion == '%') return "%";
  if (is_one_of("fFeEgGaA")) {
    return printed(flags + conversion, std::bit_cast<double>(arguments.next(8)));
  }
  if (conversion == 's')
    return printed(flags + 's', arguments.string_at(arguments.next(8)).c_str());
  if (conversion == 'p') return printed(flags + 'p', reinterpret_cast<void*>(arguments.next(8)));
  if (conversion == 'c') return printed(flags + 'c', static_cast<int>(arguments.next(4)));
  if (!is_one_of("diouxX")) return flags + length + conversion;
  if (length.find_first_not_of('h') == std::string::npos) {
    return printed(flags + length.substr(0, 2) + conversion, static_cast<int>(arguments.next(4)));
  }
  return printed(flags + "ll" + conversion, static_cast<long long>(arguments.next(8)));
}

}  // namespace

std::string format_printf(const std::string& format, const PrintfArguments& arguments) {
  std::string text;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      text += format[at];
      continue;
    }
    const size_t flags_end = format.find_first_not_of("-+ #0123456789.*", at + 1);
    const size_t length_end = format.find_first_not_of("hlzjtL", flags_end);
    if (length_end == std::string::npos) return text + format.substr(at);
    std::string flags;
    for (const char c : format.substr(at, flags_end - at)) {
      flags += c == '*' ? std::to_string(static_cast<int>(arguments.next(4))) : std::string(1, c);
    }
    text += printed_conversion(flags, format.substr(flags_end, length_end - flags_end),
                               format[length_end], arguments);
    at = length_end;
  }
  return text;
}

}  // namespace warpgrade::vgpu
