#include "source/host_loops.h"

#include <set>

namespace warpgrade::source {
namespace {

/// The `;` or `}` that ends what begins at `index`.
size_t end_of_construct(const Tokens& tokens, size_t index) {
  while (index < tokens.size() && tokens[index] != ";" && tokens[index] != "{")
    index = (tokens[index] == "(" ? tokens.partner(index) : index) + 1;
  return tokens[index] == "{" ? tokens.partner(index) : index;
}

bool marks_device_code(const Tokens& tokens, size_t index) {
  return tokens[index] == "__global__" ||
         (tokens[index] == "__device__" && tokens[index - 1] != "__host__" &&
          tokens[index + 1] != "__host__");
}

}  // namespace

bool has_nested_host_loops(const Tokens& tokens) {
  std::set<std::string_view> looping;
  std::string_view function;
  size_t loop_end = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].in_directive || tokens[index].kind != TokenKind::word) continue;
    const std::string_view word = tokens[index].text;
    if (marks_device_code(tokens, index)) {
      index = end_of_construct(tokens, index);
    } else if (tokens[index + 1] == "(") {
      const bool is_loop = is_one_of(word, {"for", "while"});
      if (index < loop_end && (is_loop || looping.contains(word))) return true;
      if (is_loop) {
        loop_end = end_of_construct(tokens, index);
        looping.insert(function);
      } else if (tokens[tokens.partner(index + 1) + 1] == "{" &&
                 !is_one_of(word, {"if", "switch", "catch"})) {
        function = word;
      }
    }
  }
  return false;
}

}  // namespace warpgrade::source
