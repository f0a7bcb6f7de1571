#pragma once

#include <string>
#include <string_view>

#include "report/terminal_page.h"

namespace warpgrade::cli {

/// A remark on standard error, such as which files were chosen. Escapes in it are made harmless.
void note(const std::string& text);
void warn(const std::string& text);
void complain(const std::string& text);

/// Whether standard input and error are a terminal, at which a question can be put.
bool has_person_to_ask();
bool agrees_to(const std::string& question);

/// Says on a terminal what is taking time, until it is destroyed.
class Waiting {
 public:
  explicit Waiting(const std::string& activity);
  ~Waiting();
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

 private:
  bool shown_;
};

/// An empty page in the style that suits standard output.
report::terminal::Page output_page();

/// Writes to standard output at once. Throws GraderFailure if it cannot be written.
void print(std::string_view text);

/// The word as a shell needs it to be typed.
std::string shell_word(const std::string& word);

}  // namespace warpgrade::cli
