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
    // A union is filled through one member and read through another.
    if (!line.starts_with('%') || name == line || contains(name.substr(0, 8), "union.")) continue;
    std::string_view body = after(after(line, " = type "), "{ ");
    members_[name] = split_operands(body.substr(0, body.rfind(" }")));
  }
}

std::vector<Types::Part> Types::parts_of(std::string_view type, bool by_parts) const {
  std::vector<Part> parts;
  add_parts(type, ", i32 0", 8, by_parts, parts);
  if (parts.size() > kMostParts) parts.clear();
  return parts;
}

// The optimiser joins narrow neighbours into one register, which is then unset as a whole or not at
// all. So where it can, bytes in arrays, and bytes and shorts in structs, are left out.
void Types::add_parts(std::string_view type, const std::string& indices, int narrowest_bits,
                      bool by_parts, std::vector<Part>& parts) const {
  const auto add = [&](std::string_view member, size_t index, int bits) {
    add_parts(member, fmt::format("{}, i32 {}", indices, index),
              by_parts ? narrowest_bits : std::max(bits, narrowest_bits), by_parts, parts);
  };
  if (const Scalar* scalar = find_scalar(type)) {
    if ((type == "i8" ? 8 : scalar->bits) >= narrowest_bits) parts.push_back({scalar, indices});
  } else if (const size_t length = array_length(type); length != 0) {
    const std::string_view element = after(type.substr(0, type.size() - 1), " x ");
    for (size_t i = 0; i < std::min(length, kMostParts + 1) && parts.size() <= kMostParts; ++i)
      add(element, i, 16);
  } else if (const auto entry = members_.find(type); entry != members_.end()) {
    for (size_t i = 0; i < entry->second.size(); ++i) add(entry->second[i], i, 32);
  }
}

}  // namespace warpgrade::vgpu::ir
