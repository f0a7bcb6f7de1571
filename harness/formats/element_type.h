#pragma once

// Header only: the channel names these types too.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace warpgrade::formats {

enum class ElementType : uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
};

/// In the order of ElementType. Labs hold these names.
inline constexpr auto kElementTypeNames =
    std::to_array<std::string_view>({"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64",
                                     "uint64", "float32", "float64"});

constexpr std::string_view name_of(ElementType type) {
  return kElementTypeNames[static_cast<size_t>(type)];
}

constexpr std::optional<ElementType> element_type_named(std::string_view name) {
  for (size_t i = 0; i < kElementTypeNames.size(); ++i) {
    if (kElementTypeNames[i] == name) return static_cast<ElementType>(i);
  }
  return std::nullopt;
}

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
constexpr decltype(auto) with_type(ElementType type, Function&& function) {
  switch (type) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
    case ElementType::int8:
      return function(int8_t{});
    case ElementType::uint8:
      return function(uint8_t{});
    case ElementType::int16:
      return function(int16_t{});
    case ElementType::uint16:
      return function(uint16_t{});
    case ElementType::int32:
      return function(int32_t{});
    case ElementType::uint32:
      return function(uint32_t{});
    case ElementType::int64:
      return function(int64_t{});
    case ElementType::uint64:
      return function(uint64_t{});
    case ElementType::float32:
      return function(float{});
    default:
      return function(double{});
      // NOLINTEND(bugprone-branch-clone)
  }
}

constexpr size_t size_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

constexpr bool is_integer(ElementType type) { return type < ElementType::float32; }

template <class T>
constexpr ElementType element_type_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? ElementType::float32 : ElementType::float64;
  const int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return static_cast<ElementType>(2 * width + (std::is_signed_v<T> ? 0 : 1));
}

}  // namespace warpgrade::formats
