#pragma once

#include <string>

namespace warpgrade::vgpu {

/// "scale<float>" for the symbol of `void scale<float>(float*)`.
std::string function_name(const std::string& symbol);

/// "tile" for the symbol of a variable of that name, wherever it is declared.
std::string variable_name(const std::string& symbol);

}  // namespace warpgrade::vgpu
