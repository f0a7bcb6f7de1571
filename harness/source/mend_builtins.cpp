// To nvcc, `threadIdx` and its like are variables. Ours are objects whose fields read registers.

#include <fmt/core.h>

#include "source/functions.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

bool is_builtin(const Token& token) {
  return is_one_of(token.text, {"threadIdx", "blockIdx", "blockDim", "gridDim"});
}

/// A copy that `auto` or a template makes must be a true `uint3` or `dim3`. clang refuses its use,
/// which may be in another function.
void copy_as_values(const Tokens& tokens, Edits& edits) {
  for (const Function& function : functions_in(tokens)) {
    const std::string_view head = tokens.span(function.first, function.parameters);
    if (!contains(head, "__global__") && !contains(head, "__device__")) continue;
    for (size_t i = tokens.partner(function.parameters); i < function.last; ++i) {
      if (is_builtin(tokens[i]) && !tokens[i].in_directive && tokens[i - 2] != ":" &&
          is_one_of(tokens[i - 1].text, {"=", "(", ",", "?", ":"}) &&
          is_one_of(tokens[i + 1].text, {";", ")", ",", ":"})) {
        edits.replace(tokens[i].text, fmt::format("__wg_value({})", tokens[i].text));
      }
    }
  }
}

/// nvcc compiles host code that reads one, and the link fails only if that code is kept.
void leave_to_linker(const Tokens& tokens, size_t at, Edits& edits) {
  const size_t name = tokens[at - 1] == "." ? at - 2 : at;
  if (is_builtin(tokens[name]) && tokens[name + 1] == "." && tokens[name - 1] != ".") {
    edits.replace(tokens[name].text,
                  fmt::format("{}<{}>::{}", kBuiltinsOnHost, tokens[name].line, tokens[name].text));
  }
}

}  // namespace

void mend_refused_builtins(const Tokens& tokens, size_t at, bool on_device, Edits& edits) {
  if (on_device) {
    copy_as_values(tokens, edits);
  } else {
    leave_to_linker(tokens, at, edits);
  }
}

}  // namespace warpgrade::source
