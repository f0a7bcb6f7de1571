#pragma once

// An option is a row that binds a spelling to a field. The parser, the help, the man page, the
// reference and tab completion all read the same rows.

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpgrade::cli {

/// A value that must be a number in this range, and for `int` a whole one.
template <class T>
struct Number {
  std::optional<T>* field;
  double least;
  double most;
  std::string unit;  ///< that may be typed after it, such as "%"
};

/// A value that must be one of these words.
struct Choice {
  std::optional<std::string>* field;
  std::vector<std::string> words;
};

/// A vector takes every value given. Any other field takes the last.
using Field = std::variant<bool*, std::string*, std::optional<std::string>*,
                           std::vector<std::string>*, Number<int>, Number<double>, Choice>;

enum class Need { optional, required };

struct Option {
  /// As in the help: "LAB", "PATH...", "--watch", "--out DIR", "--case NAME..." (repeatable), or
  /// "-- ARGS" for the words after a bare `--`.
  std::string form;
  Field field;
  std::string help;
  Need need = Need::optional;
  std::string heading = "Options";  ///< that it stands under in the help

  /// "--out" for "--out DIR", "PATH" for "PATH...".
  std::string name() const { return form.substr(0, form.find_first_of(" .")); }
  bool is_positional() const { return !form.starts_with('-'); }
  bool takes_value() const { return !is_positional() && !std::holds_alternative<bool*>(field); }
  bool takes_the_rest() const { return name() == "--"; }
};

using Options = std::vector<Option>;

inline Options under_heading(const std::string& heading, Options options) {
  for (Option& option : options) option.heading = heading;
  return options;
}

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace warpgrade::cli
