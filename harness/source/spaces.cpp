#include "source/spaces.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpgrade::source {
namespace {

bool is_space(std::string_view word) {
  return is_one_of(word, {"__host__", "__device__", "__global__"});
}

/// `template <> int f<int>(int)`, or `template int f<int>(int)`.
bool specialises(const Tokens& tokens, const Function& function) {
  const size_t first = function.first + (tokens[function.first] == "extern" ? 1 : 0);
  return tokens[first] == "template" && (tokens[first + 1] != "<" || tokens[first + 2] == ">");
}

std::string signature_of(const Tokens& tokens, const Function& function) {
  const bool is_const = tokens[tokens.partner(function.parameters) + 1] == "const";
  // A member of a class template says `template` only outside its class.
  const bool is_template = tokens[function.first] == "template" && !contains(function.name, "::");
  return fmt::format("{}({}){}{}{}", function.name, parameter_types(tokens, function), is_const,
                     is_template, specialises(tokens, function));
}

size_t count_parameters(const Tokens& tokens, const Function& function) {
  const std::string types = parameter_types(tokens, function);
  return types.empty() ? 0 : 1 + std::ranges::count(types, ',');
}

bool has_specifier(const Tokens& tokens, const Function& function,
                   std::initializer_list<std::string_view> words) {
  return std::any_of(tokens.begin() + function.first, tokens.begin() + function.parameters,
                     [&](const Token& token) { return is_one_of(token.text, words); });
}

bool is_defined_in_class(const Tokens& tokens, const Function& function) {
  return contains(function.name, "::") && tokens[function.parameters - 2] != ":";
}

bool is_defaulted_in_class(const Tokens& tokens, const Function& function) {
  const auto is_colon = [](const Token& token) { return token == ":"; };
  return tokens.spell(function.last - 2, {"=", "default", ";"}) &&
         !has_specifier(tokens, function, {"virtual"}) &&
         std::none_of(tokens.begin() + function.first, tokens.begin() + function.parameters,
                      is_colon);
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
  std::map<std::string, std::set<Declared*>> by_name;
  for (const Tokens* tokens : files) {
    for (const Function& function : functions_in(*tokens)) {
      const std::set<std::string_view> words = words_of(*tokens, function);
      Declared& declared =
          by_signature_.try_emplace(signature_of(*tokens, function), Declared{words}).first->second;
      const bool differs = declared.words != words;
      declared.words.insert(words.begin(), words.end());
      has_guesses_ |= differs && !std::ranges::all_of(declared.words, is_space);
      declared.definitions += function.has_body ? 1 : 0;
      declared.parameters = count_parameters(*tokens, function);
      declared.specialises = specialises(*tokens, function);
      by_name[function.name].insert(&declared);
      if (declared.words.contains("__global__")) {
        kernels_.insert((*tokens)[function.parameters - 1].text);
      }
    }
  }
  for (const auto& [name, namesakes] : by_name) guess_from_namesakes(namesakes);
}

/// A specialisation has its template's spaces. And a definition may spell its types otherwise than
/// its declaration does, as with a typedef, or `int a[]` for `int* a`.
void ExecutionSpaces::guess_from_namesakes(const std::set<Declared*>& namesakes) {
  for (Declared* bare : namesakes) {
    if (!bare->words.empty()) continue;
    std::set<std::set<std::string_view>> choices;
    for (const Declared* other : namesakes) {
      const bool completes = other->parameters == bare->parameters &&
                             (other->definitions == 0) != (bare->definitions == 0);
      if (!other->specialises && (bare->specialises || completes)) choices.insert(other->words);
    }
    if (choices.size() == 1) bare->guessed = *choices.begin();
    has_guesses_ |= !bare->guessed.empty();
  }
}

const std::set<std::string_view>& ExecutionSpaces::likely_words(const Tokens& tokens,
                                                                const Function& function) const {
  const Declared& declared = by_signature_.at(signature_of(tokens, function));
  return declared.words.empty() ? declared.guessed : declared.words;
}

void ExecutionSpaces::drop_spaces(const Tokens& tokens, const Function& function,
                                  Edits& edits) const {
  for (size_t i = function.first; i < function.parameters; ++i) {
    if (is_space(tokens[i].text) || (macros_.contains(tokens[i].text) && tokens[i + 1] != "("))
      edits.replace(tokens[i].text, std::string(tokens[i].text.size(), ' '));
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

void ExecutionSpaces::mend(const Tokens& tokens, bool with_guesses, Edits& edits) const {
  for (const Function& function : functions_in(tokens)) {
    // nvcc makes it for whichever side needs it, whatever it says. clang does if it says nothing.
    if (is_defaulted_in_class(tokens, function)) {
      drop_spaces(tokens, function, edits);
      continue;
    }
    const Declared& declared = by_signature_.at(signature_of(tokens, function));
    const auto& words = with_guesses ? likely_words(tokens, function) : declared.words;
    // Two definitions are two functions: each static in its file, or each for one pass.
    if ((declared.definitions > 1 && !declared.words.empty()) ||
        words == std::set<std::string_view>{"__host__"} ||
        (!with_guesses && !std::ranges::all_of(words, is_space))) {
      continue;
    }
    const std::set<std::string_view> own = words_of(tokens, function);
    for (const std::string_view word : words) {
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
               likely_words(tokens, function),
               [](std::string_view word) { return word != "__host__"; });
  });
}

}  // namespace warpgrade::source
