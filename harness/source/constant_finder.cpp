#include "source/constant_finder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <string>

namespace warpgrade::source {
namespace {

/// Works out numbers and names joined by `+ - * / <<`. Anything else gives NaN.
class Arithmetic {
 public:
  using ValueOf = std::function<double(std::string_view name)>;

  Arithmetic(const Tokens& tokens, const Constant& constant, ValueOf value_of)
      : tokens_(tokens), at_(constant.first), end_(constant.end), value_of_(std::move(value_of)) {}

  double result() {
    constexpr size_t kMostTokens = 100;
    const double value = end_ - at_ > kMostTokens ? NAN : shifted();
    return at_ == end_ ? value : NAN;
  }

 private:
  bool take(std::initializer_list<std::string_view> texts) {
    if (at_ >= end_ || !tokens_.spell(at_, texts)) return false;
    at_ += texts.size();
    return true;
  }

  double shifted() {
    double value = sum();
    while (take({"<", "<"})) value *= std::exp2(sum());
    return value;
  }

  double sum() {
    double value = product();
    for (bool adds; (adds = take({"+"})) || take({"-"});) value += adds ? product() : -product();
    return value;
  }

  double product() {
    double value = operand();
    for (bool times; (times = take({"*"})) || take({"/"});)
      value = times ? value * operand() : value / operand();
    return value;
  }

  double operand() {
    if (at_ >= end_) return NAN;
    if (take({"-"})) return -operand();
    if (tokens_[at_] == "(") return bracketed();
    const Token& token = tokens_[at_++];
    if (token == "true" || token == "false") return token == "true" ? 1 : 0;
    if (token == "sizeof" && tokens_[at_] == "(") {
      at_ = tokens_.partner(at_) + 1;
      return sizeof(float);
    }
    if (token.kind == TokenKind::word) return value_of_(token.text);
    std::string digits(token.text);
    std::erase(digits, '\'');
    return token.kind == TokenKind::number ? std::strtod(digits.c_str(), nullptr) : NAN;
  }

  double bracketed() {
    const std::string_view word = tokens_[at_ + 1].text;
    if (word.ends_with("_t") || is_one_of(word, {"int", "long", "unsigned", "float", "double"})) {
      at_ = tokens_.partner(at_) + 1;
      return operand();
    }
    ++at_;
    const double value = shifted();
    return take({")"}) ? value : NAN;
  }

  const Tokens& tokens_;
  size_t at_;
  size_t end_;
  ValueOf value_of_;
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
  explicit ConstantFinder(const Tokens& tokens) : tokens_(tokens) {}

  std::vector<Constant> run() && {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].opens_directive) {
        read_macro(i);
        i = tokens_.directive_end(i) - 1;
      } else if (tokens_[i] == "const" || tokens_[i] == "constexpr") {
        i = read_constants(i);
      } else if (tokens_[i] == "{") {
        scopes_.push_back({tokens_.partner(i), scopes_.back().is_local || tokens_[i - 1] == ")"});
      } else if (tokens_[i] == "}" && scopes_.size() > 1) {
        scopes_.pop_back();
      } else if (declares_variables(i)) {
        read_variables(i);
      }
    }
    return std::move(found_);
  }

 private:
  using Form = Constant::Form;

  struct Scope {
    size_t end = SIZE_MAX;
    bool is_local = false;
  };

  void read_macro(size_t start) {
    const size_t end = tokens_.directive_end(start);
    if (tokens_.directive(start) != "define" || end <= start + 3) return;
    const std::string_view name = tokens_[start + 2].text;
    const bool takes_arguments = tokens_[start + 3] == "(" && name.end()[0] == '(';
    if (!takes_arguments) found_.push_back(valued({name, Form::macro, start + 3, end, SIZE_MAX}));
  }

  /// The first token after a declarator's type and name.
  size_t after_name(size_t index) const {
    while (!tokens_[index].in_directive &&
           (tokens_[index].kind == TokenKind::word || is_one_of(tokens_[index].text, {":", "*"}))) {
      ++index;
    }
    return index;
  }

  /// The declarator at `start`, if it is `NAME = VALUE`, `NAME{VALUE}` or `NAME(NUMBER...)`.
  std::optional<Constant> initialised(size_t start, Form form) const {
    const size_t next = after_name(start);
    const size_t end = end_of_declarator(tokens_, next);
    const bool in_brackets = tokens_[next] == "{" ||
                             (tokens_[next] == "(" && tokens_[next + 1].kind == TokenKind::number);
    const bool has_value = in_brackets ? end == tokens_.partner(next) + 1 && end > next + 2
                                       : tokens_[next] == "=" && end > next + 1;
    if (next == start || !has_value || !is_one_of(tokens_[end].text, {",", ";"}))
      return std::nullopt;
    return valued(
        {tokens_[next - 1].text, form, next + 1, in_brackets ? end - 1 : end, scopes_.back().end});
  }

  /// Returns the last token that it read.
  size_t read_constants(size_t keyword) {
    const size_t before = found_.size();
    for (size_t start = keyword + 1;;) {
      const size_t end = end_of_declarator(tokens_, start);
      std::optional<Constant> constant = initialised(start, Form::constant);
      if (!constant) {
        // A parameter with a default value ends in a bracket, not in a semicolon.
        if (tokens_[end] != ";") found_.resize(before);
        return keyword;
      }
      if (scopes_.back().is_local && !is_made_of_constants(*constant))
        constant->form = Form::computed;
      found_.push_back(*constant);
      if (tokens_[end] == ";") return end;
      start = end + 1;
    }
  }

  bool is_made_of_constants(const Constant& constant) const {
    const auto is_fixed = [&](const Token& token) {
      return token.kind != TokenKind::word ||
             std::ranges::any_of(found_, [&](const Constant& other) {
               return other.name == token.text && other.form <= Form::constant;
             });
    };
    return std::all_of(tokens_.begin() + constant.first, tokens_.begin() + constant.end, is_fixed);
  }

  /// Whether a statement starts here with a type and a name. Parameters and the counters of `for`
  /// start none.
  bool declares_variables(size_t start) const {
    const Token& before = tokens_[start - 1];
    if (start > 0 && !before.in_directive && !is_one_of(before.text, {";", "{", "}"})) return false;
    const size_t next = after_name(start);
    return next >= start + 2 && tokens_[next - 2].kind == TokenKind::word &&
           is_one_of(tokens_[next].text, {"=", "{", "(", ","}) &&
           std::none_of(tokens_.begin() + start, tokens_.begin() + next, [](const Token& token) {
             return is_one_of(token.text,
                              {"const", "constexpr", "return", "else", "do", "using", "namespace",
                               "enum", "struct", "class", "throw", "delete"});
           });
  }

  void read_variables(size_t start) {
    for (size_t end = 0; end == 0 || tokens_[end] == ","; start = end + 1) {
      end = end_of_declarator(tokens_, start);
      const std::optional<Constant> variable = initialised(start, Form::variable);
      if (variable && std::isfinite(variable->value) && tokens_[variable->first - 3] != "*" &&
          !is_counter(*variable)) {
        found_.push_back(*variable);
      }
    }
  }

  /// A sum, a counter or a place for input: its first value is no setting.
  bool is_counter(const Constant& variable) const {
    if (std::abs(variable.value) > 1) return false;
    for (size_t i = variable.end; i < std::min(variable.scope_end, tokens_.size()); ++i) {
      if (tokens_[i] == variable.name && may_change(i)) return true;
    }
    return false;
  }

  bool may_change(size_t name) const {
    const auto doubled = [&](size_t at, std::initializer_list<std::string_view> signs) {
      return is_one_of(tokens_[at].text, signs) && tokens_[at + 1] == tokens_[at].text;
    };
    const size_t sign =
        doubled(name + 1, {"<", ">"})                                                 ? 2
        : is_one_of(tokens_[name + 1].text, {"+", "-", "*", "/", "%", "|", "&", "^"}) ? 1
                                                                                      : 0;
    return (tokens_[name + sign + 1] == "=" && tokens_[name + sign + 2] != "=") ||
           doubled(name + 1, {"+", "-"}) || doubled(name - 2, {"+", "-", ">"}) ||
           (tokens_[name - 1] == "&" && is_one_of(tokens_[name - 2].text, {"(", ",", "="}));
  }

  Constant valued(Constant constant) const {
    const auto value_of = [&](std::string_view name) -> double {
      for (const Constant& other : found_ | std::views::reverse) {
        if (other.name == name && other.scope_end > constant.first) return other.value;
      }
      return NAN;
    };
    constant.value = Arithmetic(tokens_, constant, value_of).result();
    constant.own_factor =
        Arithmetic(tokens_, constant, [](std::string_view) { return 1; }).result();
    return constant;
  }

  const Tokens& tokens_;
  std::vector<Constant> found_;
  std::vector<Scope> scopes_{Scope{}};
};

}  // namespace

std::vector<Constant> constants_in(const Tokens& tokens) { return ConstantFinder(tokens).run(); }

}  // namespace warpgrade::source
