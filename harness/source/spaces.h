#pragma once

// nvcc gives a function every execution space that any of its declarations names. To clang, two
// declarations that differ in them are two functions, or an error.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "source/functions.h"

namespace warpgrade::source {

class ExecutionSpaces {
 public:
  /// The tokens must outlive this object.
  explicit ExecutionSpaces(const std::vector<const Tokens*>& files);

  /// Writes on each declaration the spaces that only others have. A macro that stands for them may
  /// hold more, or be undefined there, and a declaration with other types may be another function.
  /// So `with_guesses` is only for code that was refused.
  void mend(const Tokens& tokens, bool with_guesses, Edits& edits) const;

  /// nvcc lets a function call the other side's functions, for as long as that call is never
  /// compiled. So does clang, in an inline function for both sides. This makes such functions of
  /// those for both sides, and of inline device functions that nothing names.
  void defer_errors(const Tokens& tokens, Edits& edits) const;

  /// Whether the token lies in a function that may run on the device.
  bool is_in_device_code(const Tokens& tokens, size_t index) const;

  /// Whether `with_guesses` would change anything.
  bool has_guesses() const { return has_guesses_; }

  bool is_kernel(std::string_view name) const { return kernels_.contains(name); }

 private:
  struct Declared {
    std::set<std::string_view> words;
    int definitions = 0;
    size_t parameters = 0;
    bool specialises = false;
    std::set<std::string_view> guessed;  ///< if it has no words: those that it seems to lack
  };

  void guess_from_namesakes(const std::set<Declared*>& namesakes);
  const std::set<std::string_view>& likely_words(const Tokens& tokens,
                                                 const Function& function) const;
  void drop_spaces(const Tokens& tokens, const Function& function, Edits& edits) const;

  std::set<std::string_view> words_of(const Tokens& tokens, const Function& function) const;

  std::vector<const Tokens*> files_;
  std::set<std::string_view> macros_;
  std::set<std::string_view> kernels_;
  std::map<std::string, Declared> by_signature_;
  bool has_guesses_ = false;
};

}  // namespace warpgrade::source
