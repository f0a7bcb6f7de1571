#pragma once

// The functions that a file declares or defines outside other functions. Nothing is preprocessed,
// so one that a macro writes is not seen.

#include <string>
#include <string_view>
#include <vector>

#include "source/tokens.h"

namespace warpgrade::source {

/// Its parts are indexes of tokens.
struct Function {
  std::string name;       ///< with its namespaces and classes: "scan::Tile::load"
  size_t first = 0;       ///< `template`, if it has that
  size_t specifiers = 0;  ///< the first after `template <...>` and `extern "C"`
  size_t parameters = 0;  ///< the '('
  size_t last = 0;        ///< the '}' of a definition
  bool has_body = false;
};

std::vector<Function> functions_in(const Tokens& tokens);

/// Whether a function that the source calls `found` is the one that a lab calls `wanted`. Either
/// may leave out outer namespaces, but a bare name in the source is in none.
bool is_named(std::string_view found, std::string_view wanted);

/// The parameters' types, without names and default values: "const int * , float".
std::string parameter_types(const Tokens& tokens, const Function& function);

}  // namespace warpgrade::source
