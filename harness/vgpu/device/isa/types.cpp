#include "vgpu/device/isa/types.h"

#include <utility>

namespace warpgrade::vgpu {

std::optional<Type> type_named(std::string_view name) {
  using enum Type::Family;
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, Type>>({
      {"b8", {bits, 1}},        {"b16", {bits, 2}},     {"b32", {bits, 4}},
      {"b64", {bits, 8}},       {"u8", {natural, 1}},   {"u16", {natural, 2}},
      {"u32", {natural, 4}},    {"u64", {natural, 8}},  {"s8", {integer, 1}},
      {"s16", {integer, 2}},    {"s32", {integer, 4}},  {"s64", {integer, 8}},
      {"f32", {floating, 4}},   {"f64", {floating, 8}}, {"f16", {half, 2}},
      {"f16x2", {half, 4}},     {"bf16", {bfloat, 2}},  {"bf16x2", {bfloat, 4}},
      {"pred", kPredicateType},
  });
  for (const auto& [spelling, type] : kTypes) {
    if (spelling == name) return type;
  }
  return std::nullopt;
}

}  // namespace warpgrade::vgpu
