#pragma once

// The arithmetic of lab.yaml, such as `global_loads <= outputs * k / 4`.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::lab {

/// The value of each name that a formula may use: see measures.h.
using Values = std::map<std::string, double, std::less<>>;

struct FormulaNode;

/// Numbers and names joined by + - * / and brackets. 0 / 0 is 0.
class Formula {
 public:
  /// Throws UsageError.
  explicit Formula(std::string_view text);

  /// Throws UsageError if a name has no value.
  double value(const Values& values) const;
  std::vector<std::string> names() const;
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const FormulaNode> root_;
};

struct ConditionOutcome {
  bool met = true;
  /// The comparisons that decided it: "global_loads / outputs is 130, and must be at most 16".
  std::string explanation;
};

/// Formulas compared by < <= == >= >, and comparisons joined by `and`, `or` and brackets.
class Condition {
 public:
  /// Always met.
  Condition() = default;
  /// Throws UsageError.
  explicit Condition(std::string_view text);

  /// Throws UsageError if a name has no value.
  ConditionOutcome check(const Values& values) const;
  std::vector<std::string> names() const;
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const FormulaNode> root_;
};

}  // namespace warpgrade::lab
