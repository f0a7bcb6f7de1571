#include "vgpu/compiler/ir/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "vgpu/compiler/ir/text.h"

namespace warpgrade::vgpu::ir {
namespace {

constexpr size_t kMostParts = 128;

constexpr auto kScalars = std::to_array<Scalar>({{"i8", "i16", "h", 16},
                                                 {"i16", "i16", "h", 16},
                                                 {"i32", "i32", "r", 32},
                                                 {"i64", "i64", "l", 64},
                                                 {"ptr", "ptr", "l", 64},
                                                 {"float", "float", "f", 32},
                                                 {"double", "double", "d", 64}});

}  // namespace

const Scalar* find_scalar(std::string_view type) {
  const auto* scalar = std::ranges::find(kScalars, type, &Scalar::type);
  return scalar == kScalars.end() ? nullptr : scalar;
}

size_t array_length(std::string_view type) {
  return type.starts_with('[') ? leading_number(type.substr(1)) : 0;
}

Types::Types(std::span<const std::string_view> lines) {
  for (const std::string_view line : lines) {
    const std::string_view name = before(line, " = type ");
    if (!line.starts_with('%') || name == line) continue;
    std::string_view body = after(after(line, " = type "), "{ ");
    members_[name] = split_operands(body.substr(0, body.rfind(" }")));
  }
}

std::vector<Types::Part> Types::parts_of(std::string_view type) const {
  if (const Scalar* scalar = find_scalar(type)) return {{scalar, ", i32 0", false}};
  // A long string should not keep the members beside it from being followed.
  for (const bool with_narrow : {true, false}) {
    std::vector<Part> parts;
    add_parts(type, ", i32 0", false, with_narrow, parts);
    if (parts.size() <= kMostParts) return parts;
  }
  return {};
}

bool Types::holds_array(std::string_view type) const {
  const auto entry = members_.find(type);
  return entry == members_.end() ? array_length(type) != 0
                                 : std::ranges::any_of(entry->second, [&](std::string_view member) {
                                     return holds_array(member);
                                   });
}

void Types::add_parts(std::string_view type, const std::string& indices, bool in_union,
                      bool with_narrow, std::vector<Part>& parts) const {
  in_union |= contains(type.substr(0, 8), "union.") && type.starts_with('%');
  const auto add = [&](std::string_view member, size_t index) {
    add_parts(member, fmt::format("{}, i32 {}", indices, index), in_union, with_narrow, parts);
  };
  if (const Scalar* scalar = find_scalar(type)) {
    const bool is_narrow = scalar->bits < 32;
    if (with_narrow || !is_narrow) parts.push_back({scalar, indices, is_narrow || in_union});
  } else if (const size_t length = array_length(type); length != 0) {
    const std::string_view element = after(type.substr(0, type.size() - 1), " x ");
    for (size_t i = 0; i < std::min(length, kMostParts + 1) && parts.size() <= kMostParts; ++i)
      add(element, i);
  } else if (const auto entry = members_.find(type); entry != members_.end()) {
    for (size_t i = 0; i < entry->second.size(); ++i) add(entry->second[i], i);
  }
}

}  // namespace warpgrade::vgpu::ir
