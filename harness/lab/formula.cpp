#include "lab/formula.h"

// One recursive-descent parser reads both formulas and conditions into a tree, since a bracket may
// open either. Each node keeps its own stretch of the text, so that an unmet condition is explained
// in the instructor's words.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "lab/spelling.h"

namespace warpgrade::lab {

struct FormulaNode {
  enum class Role { number, name, arithmetic, comparison, logic };

  Role role = Role::number;
  std::string text;
  std::string_view sign;
  double number = 0;
  std::shared_ptr<const FormulaNode> left;
  std::shared_ptr<const FormulaNode> right;

  bool is_condition() const { return role >= Role::comparison; }
};

namespace {

using NodePointer = std::shared_ptr<const FormulaNode>;
using Role = FormulaNode::Role;

/// Also bounds the depth of the tree.
constexpr size_t kLongestFormula = 1000;

struct Precedence {
  Role role;
  std::vector<std::string_view> signs;
};

const std::vector<Precedence>& loosest_first() {
  static const std::vector<Precedence> levels = {
      {Role::logic, {"or"}},
      {Role::logic, {"and"}},
      {Role::comparison, {"<=", ">=", "==", "!=", "<", ">"}},
      {Role::arithmetic, {"+", "-"}},
      {Role::arithmetic, {"*", "/"}}};
  return levels;
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : rest_(trim(text)) {}

  NodePointer whole() {
    if (rest_.size() > kLongestFormula) {
      throw UsageError(fmt::format("a formula may have {} characters at most", kLongestFormula));
    }
    NodePointer root = chain(0);
    if (!rest_.empty()) fail("one of + - * / < <= == != >= > and or");
    return root;
  }

 private:
  NodePointer chain(size_t level) {
    if (level == loosest_first().size()) return operand();
    const auto& [role, signs] = loosest_first()[level];
    const std::string_view start = rest_;
    NodePointer left = chain(level + 1);
    for (std::string_view sign = take_any(signs); !sign.empty(); sign = take_any(signs)) {
      const NodePointer right = chain(level + 1);
      for (const NodePointer& side : {left, right}) {
        if (side->is_condition() == (role == Role::logic)) continue;
        throw UsageError(fmt::format("'{}' needs a {} on each side, and '{}' is not one", sign,
                                     role == Role::logic ? "comparison" : "number", side->text));
      }
      left = std::make_shared<FormulaNode>(FormulaNode{role, since(start), sign, 0, left, right});
    }
    return left;
  }

  NodePointer operand() {
    if (take("(")) {
      NodePointer inner = chain(0);
      if (!take(")")) fail("')'");
      return inner;
    }
    const std::string_view start = rest_;
    FormulaNode node;
    if (const std::optional<double> number = take_number(rest_)) {
      node.number = *number;
    } else {
      node.role = Role::name;
      while (!rest_.empty() && is_name_character(rest_.front())) rest_.remove_prefix(1);
      if (rest_.size() == start.size()) fail("a number, a name or '('");
    }
    node.text = since(start);
    rest_ = trim(rest_);
    return std::make_shared<FormulaNode>(std::move(node));
  }

  bool take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    const std::string_view after = rest_.substr(sign.size());
    if (is_name_character(sign.back()) && !after.empty() && is_name_character(after.front())) {
      return false;
    }
    rest_ = trim(after);
    return true;
  }

  std::string_view take_any(const std::vector<std::string_view>& signs) {
    for (const std::string_view sign : signs) {
      if (take(sign)) return sign;
    }
    return {};
  }

  std::string since(std::string_view start) const {
    return std::string(trim(start.substr(0, start.size() - rest_.size())));
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    const std::string place = rest_.empty() ? "the end" : "'" + printable_line(rest_, 30) + "'";
    throw UsageError(fmt::format("expected {} at {}", wanted, place));
  }

  std::string_view rest_;
};

double value_of(const FormulaNode& node, const Values& values) {
  if (node.role == Role::number) return node.number;
  if (node.role == Role::name) {
    const auto found = values.find(node.text);
    if (found == values.end()) throw UsageError(fmt::format("'{}' has no value", node.text));
    return found->second;
  }
  const double left = value_of(*node.left, values);
  const double right = value_of(*node.right, values);
  if (node.sign == "+") return left + right;
  if (node.sign == "-") return left - right;
  if (node.sign == "*") return left * right;
  return left == 0 ? 0 : left / right;
}

std::string readable_number(double value) {
  if (value >= 0 && value < 1e18 && (value >= 1e5 || value == std::floor(value))) {
    return with_commas(std::llround(value));
  }
  return fmt::format("{:.5g}", value);
}

ConditionOutcome check_comparison(const FormulaNode& node, const Values& values) {
  const double left = value_of(*node.left, values);
  const double right = value_of(*node.right, values);
  const auto [met, wording] = [&]() -> std::pair<bool, std::string_view> {
    if (node.sign == "<") return {left < right, "below"};
    if (node.sign == "<=") return {left <= right, "at most"};
    if (node.sign == ">") return {left > right, "above"};
    if (node.sign == ">=") return {left >= right, "at least"};
    if (node.sign == "!=") return {left != right, "other than"};
    return {left == right, "exactly"};
  }();
  const std::string origin =
      node.right->role == Role::number ? "" : fmt::format(" ({})", node.right->text);
  return {met,
          fmt::format("{} is {}, {} {} {}{}", node.left->text, readable_number(left),
                      met ? "which is" : "and must be", wording, readable_number(right), origin)};
}

ConditionOutcome check_node(const FormulaNode& node, const Values& values) {
  if (node.role == Role::comparison) return check_comparison(node, values);
  const bool either = node.sign == "or";
  ConditionOutcome left = check_node(*node.left, values);
  if (left.met == either) return left;
  ConditionOutcome right = check_node(*node.right, values);
  if (right.met == either) return right;
  return {left.met, left.explanation + (either ? "; or " : "; ") + right.explanation};
}

std::vector<std::string> names_in(const NodePointer& node) {
  if (!node) return {};
  if (node->role == Role::name) return {node->text};
  std::vector<std::string> names = names_in(node->left);
  std::ranges::move(names_in(node->right), std::back_inserter(names));
  return names;
}

}  // namespace

Formula::Formula(std::string_view text) : text_(trim(text)), root_(FormulaParser(text).whole()) {
  if (root_->is_condition()) throw UsageError("expected a number or a formula, not a comparison");
}

double Formula::value(const Values& values) const { return value_of(*root_, values); }

std::vector<std::string> Formula::names() const { return names_in(root_); }

Condition::Condition(std::string_view text)
    : text_(trim(text)), root_(FormulaParser(text).whole()) {
  if (!root_->is_condition()) {
    throw UsageError(fmt::format("expected a comparison, such as '{} > 0'", text_));
  }
}

ConditionOutcome Condition::check(const Values& values) const {
  return root_ ? check_node(*root_, values) : ConditionOutcome{};
}

std::vector<std::string> Condition::names() const { return names_in(root_); }

}  // namespace warpgrade::lab
