#include "source/constants.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

struct Constant {
  std::string_view name;
  size_t first = 0;  ///< the tokens of its value
  size_t end = 0;
  bool is_macro = false;
  /// A local that is computed as the program runs, such as a thread's index.
  bool is_computed = false;
};

/// The ',' or ';' that ends the declarator which `index` lies in.
size_t end_of_declarator(const Tokens& tokens, size_t index) {
  while (index < tokens.size() && !is_one_of(tokens[index].text, {",", ";", ")", "}"})) {
    index = (is_one_of(tokens[index].text, {"(", "[", "{"}) ? tokens.partner(index) : index) + 1;
  }
  return std::min(index, tokens.size());
}

class ConstantFinder {
 public:
  explicit ConstantFinder(const Tokens& tokens) : tokens_(tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].opens_directive) {
        read_macro(i);
        i = tokens.directive_end(i) - 1;
      } else if (tokens[i] == "const" || tokens[i] == "constexpr") {
        i = read_declaration(i);
      } else if (tokens[i] == "{" && (depth_ > 0 || tokens[i - 1] == ")")) {
        ++depth_;
      } else if (tokens[i] == "}" && depth_ > 0) {
        --depth_;
      }
    }
  }

  std::vector<Constant> constants;

 private:
  void read_macro(size_t start) {
    const size_t end = tokens_.directive_end(start);
    if (tokens_.directive(start) != "define" || end <= start + 3) return;
    const std::string_view name = tokens_[start + 2].text;
    const bool takes_arguments = tokens_[start + 3] == "(" && name.end()[0] == '(';
    if (!takes_arguments) constants.push_back({name, start + 3, end, true});
  }

  /// Returns the last token that it read.
  size_t read_declaration(size_t keyword) {
    const size_t before = constants.size();
    for (size_t start = keyword + 1;;) {
      size_t next = start;
      while (!tokens_[next].in_directive &&
             (tokens_[next].kind == TokenKind::word || is_one_of(tokens_[next].text, {":", "*"}))) {
        ++next;
      }
      const bool in_brackets =
          tokens_[next] == "{" ||
          (tokens_[next] == "(" && tokens_[next + 1].kind == TokenKind::number);
      const size_t end = end_of_declarator(tokens_, next);
      const bool is_variable = next > start && (in_brackets || tokens_[next] == "=") &&
                               is_one_of(tokens_[end].text, {",", ";"}) &&
                               (!in_brackets || end == tokens_.partner(next) + 1);
      // A parameter with a default value ends in a bracket, not in a semicolon.
      if (!is_variable || end <= next + (in_brackets ? 2 : 1)) {
        if (tokens_[end] != ";") constants.resize(before);
        return keyword;
      }
      Constant constant{tokens_[next - 1].text, next + 1, in_brackets ? end - 1 : end};
      constant.is_computed = depth_ > 0 && !is_made_of_constants(constant);
      constants.push_back(constant);
      if (tokens_[end] == ";") return end;
      start = end + 1;
    }
  }

  bool is_made_of_constants(const Constant& constant) const {
    return std::all_of(tokens_.begin() + constant.first, tokens_.begin() + constant.end,
                       [&](const Token& token) {
                         return token.kind != TokenKind::word ||
                                std::ranges::any_of(constants, [&](const Constant& other) {
                                  return other.name == token.text && !other.is_computed;
                                });
                       });
  }

  const Tokens& tokens_;
  int depth_ = 0;  ///< of braces, within a function
};

/// A macro's value is pasted into expressions, where `1 << 10` must stay one number.
std::string as_macro_value(const std::string& value) {
  const Tokens tokens(value);
  const bool is_arithmetic =
      tokens.size() > 2 && !contains(value, ",") && !value.ends_with('*') &&
      !value.ends_with('>') && std::ranges::any_of(tokens, [](const Token& token) {
        return is_one_of(token.text, {"+", "-", "*", "/", "%", "<", ">", "|", "&", "?"});
      });
  return is_arithmetic ? "(" + value + ")" : value;
}

/// The value of whole numbers joined by `*` and `<<`, as sizes are written. Else 0.
double size_written_as(const Tokens& tokens, const Constant& constant) {
  double value = 1;
  for (size_t i = constant.first; i < constant.end; ++i) {
    if (is_one_of(tokens[i].text, {"(", ")", "*", "<"})) continue;
    if (tokens[i].kind != TokenKind::number || contains(tokens[i].text, ".")) return 0;
    std::string digits(tokens[i].text);
    std::erase(digits, '\'');
    // Masks and seeds are written in hexadecimal.
    const double number = contains(to_lower(digits), "x") ? 0 : std::atof(digits.c_str());
    value *= tokens[i - 1] == "<" ? std::exp2(number) : number;
  }
  return value;
}

/// By name, with the size that each is, or 0.
std::map<std::string, double> constants_of(const std::vector<SourceFile>& files,
                                           bool with_computed) {
  std::map<std::string, double> sizes;
  for (const SourceFile& file : files) {
    const std::string text = plain_source(file.bytes);
    const Tokens tokens(text);
    const ConstantFinder finder(tokens);
    for (const Constant& constant : finder.constants) {
      if (constant.is_computed && !with_computed) continue;
      double& size = sizes[std::string(constant.name)];
      size = std::max(size, size_written_as(tokens, constant));
    }
  }
  return sizes;
}

}  // namespace

std::string with_settings(const std::string& text, const Settings& settings) {
  if (settings.empty()) return text;
  const Tokens tokens(text);
  const std::vector<Constant> constants = ConstantFinder(tokens).constants;
  Edits edits(text);
  for (const Constant& constant : constants) {
    const auto setting = settings.find(std::string(constant.name));
    if (setting == settings.end()) continue;
    // A kernel's `const int n = blockDim.x` only shares its name with the program's size.
    const auto is_meant = [&](const Constant& other) {
      return other.name == constant.name && !other.is_computed;
    };
    if (constant.is_computed && std::ranges::any_of(constants, is_meant)) continue;
    edits.replace(tokens.span(constant.first, constant.end - 1),
                  constant.is_macro ? as_macro_value(setting->second) : setting->second);
  }
  return edits.applied();
}

std::optional<std::string> unknown_setting(const Settings& settings,
                                           const std::vector<SourceFile>& files,
                                           const Project& project,
                                           std::vector<std::string> defines) {
  constexpr size_t kMostCandidates = 20;
  if (settings.empty()) return std::nullopt;
  std::map<std::string, double> known = constants_of(files, true);
  std::map<std::string, double> listed = constants_of(files, false);
  defines.insert(defines.end(), project.defines.begin(), project.defines.end());
  for (const auto& [unit, own] : project.units)
    defines.insert(defines.end(), own.begin(), own.end());
  for (const std::string& macro : defines) {
    for (auto* names : {&known, &listed}) names->emplace(macro.substr(0, macro.find('=')), 0);
  }
  for (const auto& [name, value] : settings) {
    if (known.contains(name)) continue;
    std::vector<std::string> names;
    names.reserve(listed.size());
    for (const auto& [other, size] : listed) names.push_back(other);
    std::ranges::stable_sort(names, std::greater(),
                             [&](const std::string& other) { return listed[other]; });
    const std::optional<std::string> nearest = nearest_word(name, names);
    names.resize(std::min(names.size(), kMostCandidates));
    return fmt::format(
        "cannot set {}: the program has no #define, const or constexpr of that "
        "name{}{}",
        printable_line(name), nearest ? " (did you mean " + *nearest + "?)" : "",
        names.empty() ? ", nor of any other" : fmt::format("; it has {}", fmt::join(names, ", ")));
  }
  return std::nullopt;
}

std::optional<LargeConstant> largest_constant(const std::vector<SourceFile>& files) {
  constexpr double kLargestBlock = 1024;
  std::optional<LargeConstant> largest;
  for (const auto& [name, size] : constants_of(files, false)) {
    const std::string lower = to_lower(name);
    const bool is_other = contains(lower, "sec") || contains(lower, "seed") ||
                          (contains(lower, "block") && size <= kLargestBlock);
    if (!is_other && size > (largest ? largest->value : 1)) largest = {name, size};
  }
  return largest;
}

std::optional<std::string> fault_in_setting(std::string_view name, std::string_view value) {
  const Tokens tokens(name);
  if (tokens.size() != 1 || tokens[0].kind != TokenKind::word || tokens[0] != name) {
    return fmt::format("'{}' is not the name of a macro or a constant", printable_line(name));
  }
  if (trim(value).empty() || value.find_first_of("\r\n") != std::string_view::npos) {
    return fmt::format("the value of {} must be one line that is not empty", name);
  }
  return std::nullopt;
}

Settings parse_settings(const std::vector<std::string>& arguments) {
  Settings settings;
  for (const std::string_view argument : arguments) {
    const size_t equals = argument.find('=');
    if (equals == std::string_view::npos) {
      throw UsageError(fmt::format("--set {}: write NAME=VALUE", printable_line(argument)));
    }
    const std::string_view name = trim(argument.substr(0, equals));
    const std::string_view value = trim(argument.substr(equals + 1));
    if (const auto fault = fault_in_setting(name, value)) throw UsageError("--set: " + *fault);
    settings[std::string(name)] = value;
  }
  return settings;
}

}  // namespace warpgrade::source
