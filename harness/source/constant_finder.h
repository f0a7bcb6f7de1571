#pragma once

// The macros, constants and plain variables to which a file gives a fixed first value.

#include <string_view>
#include <vector>

#include "source/tokens.h"

namespace warpgrade::source {

struct Constant {
  enum class Form : uint8_t {
    macro,
    constant,
    computed,  ///< a local `const` that the program works out, such as a thread's index
    variable,  ///< not `const`, but it starts as a number
  };

  std::string_view name;
  Form form = Form::macro;
  size_t first = 0;  ///< the tokens of its value
  size_t end = 0;
  size_t scope_end = 0;
  /// Near enough to compare sizes by, or NaN.
  double value = 0;
  /// Likewise, with 1 for each name in it: 4 for `4 * N`.
  double own_factor = 0;
};

/// In the file's order.
std::vector<Constant> constants_in(const Tokens& tokens);

}  // namespace warpgrade::source
