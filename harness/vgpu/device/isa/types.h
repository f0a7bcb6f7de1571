#pragma once

#include <optional>
#include <string_view>

#include "vgpu/device/core/lanes.h"

namespace warpgrade::vgpu {

/// A PTX type such as .u32 or .f16x2.
struct Type {
  enum class Family : uint8_t { bits, natural, integer, floating, half, bfloat, predicate };

  Family family = Family::bits;
  uint8_t bytes = 4;

  bool operator==(const Type&) const = default;
  bool is_signed() const { return family == Family::integer; }
  bool is_whole() const { return family <= Family::integer; }
  bool is_floating() const { return family == Family::floating; }
  bool is_narrow_float() const { return family == Family::half || family == Family::bfloat; }
  bool is_predicate() const { return family == Family::predicate; }
  int bit_count() const { return 8 * bytes; }
  Width width() const {
    return is_predicate() ? Width::predicate : bytes == 8 ? Width::wide : Width::word;
  }
};

inline constexpr Type kWordType{Type::Family::natural, 4};
inline constexpr Type kWideType{Type::Family::natural, 8};
inline constexpr Type kPredicateType{Type::Family::predicate, 1};

std::optional<Type> type_named(std::string_view name);

constexpr uint64_t low_bits(uint64_t value, int count) {
  return count >= 64 ? value : value & ((uint64_t{1} << count) - 1);
}

/// The low bits that `type` has, extended by its sign.
inline uint64_t extend(uint64_t value, Type type) {
  const int spare = 64 - type.bit_count();
  return type.is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(value << spare) >> spare)
                          : low_bits(value, type.bit_count());
}

}  // namespace warpgrade::vgpu
