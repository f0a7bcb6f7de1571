#include "source/spaces.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpgrade::source {
namespace {

bool is_space(std::string_view word) {
  return is_one_of(word, {"__host__", "__device__", "__global__"});
}

std::string signature_of(const Tokens& tokens, const Function& function) {
  const bool is_const = tokens[tokens.partner(function.parameters) + 1] == "const";
  const bool is_template = tokens[function.first] == "template";
  return fmt::format("{}({}){}{}", function.name, parameter_types(tokens, function), is_const,
                     is_template);
}

bool has_specifier(const Tokens& tokens, const Function& function,
                   std::initializer_list<std::string_view> words) {
  return std::any_of(tokens.begin() + function.first, tokens.begin() + function.parameters,
                     [&](const Token& token) { return is_one_of(token.text, words); });
}

bool is_defined_in_class(const Tokens& tokens, const Function& function) {
  return contains(function.name, "::") && tokens[function.parameters - 2] != ":";
}

size_t count_mentions(std::string_view name, const std::vector<const Tokens*>& files) {
  size_t count = 0;
  for (const Tokens* tokens : files) count += std::ranges::count(*tokens, name, &Token::text);
  return count;
}

}  // namespace

ExecutionSpaces::ExecutionSpaces(const std::vector<const Tokens*>& files) : files_(files) {
  for (const Tokens* tokens : files) {
    std::string_view macro;
    for (size_t i = 0; i < tokens->size(); ++i) {
      const Token& token = (*tokens)[i];
      if (token.opens_directive)
        macro = tokens->directive(i) == "define" ? (*tokens)[i + 2].text : "";
      if (token.in_directive && is_space(token.text) && !macro.empty() && !is_space(macro)) {
        macros_.insert(macro);
      }
    }
  }
  for (const Tokens* tokens : files) {
    for (const Function& function : functions_in(*tokens)) {
      const std::set<std::string_view> words = words_of(*tokens, function);
      Declared& declared =
          by_signature_.try_emplace(signature_of(*tokens, function), Declared{words}).first->second;
      const bool differs = declared.words != words;
      declared.words.insert(words.begin(), words.end());
      differ_in_macros_ |= differs && !std::ranges::all_of(declared.words, is_space);
      declared.definitions += function.has_body ? 1 : 0;
      if (declared.words.contains("__global__")) {
        kernels_.insert((*tokens)[function.parameters - 1].text);
      }
    }
  }
}

std::set<std::string_view> ExecutionSpaces::words_of(const Tokens& tokens,
                                                     const Function& function) const {
  std::set<std::string_view> words;
  for (size_t i = function.first; i < function.parameters; ++i) {
    const std::string_view word = tokens[i].text;
    if (is_space(word) || (macros_.contains(word) && tokens[i + 1] != "(")) words.insert(word);
  }
  return words;
}

void ExecutionSpaces::mend(const Tokens& tokens, bool with_macros, Edits& edits) const {
  for (const Function& function : functions_in(tokens)) {
    const Declared& declared = by_signature_.at(signature_of(tokens, function));
    // Two definitions are two functions: each static in its file, or each for one pass.
    if (declared.definitions > 1 || declared.words == std::set<std::string_view>{"__host__"} ||
        (!with_macros && !std::ranges::all_of(declared.words, is_space))) {
      continue;
    }
    const std::set<std::string_view> own = words_of(tokens, function);
    for (const std::string_view word : declared.words) {
      if (own.contains(word)) continue;
      // As an attribute it needs no header, and means nothing in a file that is not CUDA.
      edits.insert_before(tokens[function.specifiers],
                          is_space(word)
                              ? fmt::format("__attribute__(({})) ", word.substr(2, word.size() - 4))
                              : fmt::format("{} ", word));
    }
  }
}

void ExecutionSpaces::defer_errors(const Tokens& tokens, Edits& edits) const {
  for (const Function& function : functions_in(tokens)) {
    const auto& words = by_signature_.at(signature_of(tokens, function)).words;
    if (!function.has_body || !words.contains("__device__")) continue;
    const Token& name = tokens[function.parameters - 1];
    const bool is_inline =
        has_specifier(tokens, function, {"inline", "__inline__", "__forceinline__", "static"});
    if (words.contains("__host__")) {
      // An object file would lack an inline function that only other files call.
      const bool is_private =
          count_mentions(name.text, files_) == count_mentions(name.text, {&tokens});
      if (!is_inline && is_private) edits.insert_before(tokens[function.specifiers], "inline ");
    } else if ((is_inline || is_defined_in_class(tokens, function)) &&
               name.kind == TokenKind::word && count_mentions(name.text, files_) == 1) {
      edits.insert_before(tokens[function.specifiers], "__attribute__((host)) ");
    }
  }
}

bool ExecutionSpaces::is_in_device_code(const Tokens& tokens, size_t index) const {
  return std::ranges::any_of(functions_in(tokens), [&](const Function& function) {
    return function.parameters < index && index < function.last &&
           std::ranges::any_of(
               by_signature_.at(signature_of(tokens, function)).words,
               [](std::string_view word) { return word != "__host__"; });
  });
}

}  // namespace warpgrade::source
