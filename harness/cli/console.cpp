#include "cli/console.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "report/github.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;

/// Further lines are indented, so that none of them can pass for a CI system's command.
void remark(std::string_view label, Ink ink, const std::string& text) {
  constexpr size_t kRemarkIndent = 7;
  report::terminal::Page page(report::terminal_style_for(STDERR_FILENO));
  page.put("grade: ").put(label, ink);
  const char* indent = "";
  for (const std::string_view line : split_lines(text)) {
    page.put(std::exchange(indent, "  | ")).flow(line, kRemarkIndent).end_line();
  }
  std::fputs(report::without_workflow_commands(page.text()).c_str(), stderr);
}

}  // namespace

void note(const std::string& text) { remark("", Ink::plain, text); }
void warn(const std::string& text) { remark("warning: ", Ink::yellow, text); }
void complain(const std::string& text) { remark("error: ", Ink::red, text); }

bool has_person_to_ask() { return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0; }

bool agrees_to(const std::string& question) {
  fmt::print(stderr, "grade: {} [y/N] ", question);
  // With no buffer, since further lines are the program's input.
  std::string answer(256, '\0');
  answer.resize(std::max<ssize_t>(::read(STDIN_FILENO, answer.data(), answer.size()), 0));
  answer = to_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

Waiting::Waiting(const std::string& activity)
    : shown_(report::terminal_style_for(STDERR_FILENO).colour &&
             !spdlog::should_log(spdlog::level::debug)) {
  // The cursor goes back to the start, so that any remark overwrites this one.
  if (shown_) fmt::print(stderr, "\x1b[2m{}...\x1b[0m\r", printable_line(activity, 40));
}

Waiting::~Waiting() {
  if (shown_) std::fputs("\x1b[K", stderr);
}

report::terminal::Page output_page() {
  return report::terminal::Page(report::terminal_style_for(STDOUT_FILENO));
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw GraderFailure(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace warpgrade::cli
