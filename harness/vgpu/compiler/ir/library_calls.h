#pragma once

#include <string_view>

namespace warpgrade::vgpu::ir {

/// The library that a device function belongs to, from its symbol, as labs name it. Empty for the
/// student's own, and for Thrust's value types, which compute nothing on the student's behalf.
constexpr std::string_view library_of_symbol(std::string_view symbol) {
  const auto is_in = [&](std::string_view space) {
    return (symbol.starts_with("_ZN") && symbol.substr(3).starts_with(space)) ||
           (symbol.starts_with("_ZNK") && symbol.substr(4).starts_with(space));
  };
  if (is_in("3cub")) return "cub";
  if (is_in("4cuda")) return "libcu++";
  if (is_in("6nvcuda")) return "wmma";
  if (is_in("6thrust") && symbol.find("execution_policy_base") != std::string_view::npos)
    return "thrust";
  return symbol.starts_with("_ZL11curand_init") ? "curand" : "";
}

}  // namespace warpgrade::vgpu::ir
