#include "cli/parser.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade::cli {
namespace {

std::string spelling_of(const std::string& name) {
  if (name == "--help") return "-h,--help";
  if (name == "--verbose") return "-v,--verbose";
  return name == "--jobs" ? "-j,--jobs" : name;
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string spelling = spelling_of(name_of(option));
  if (!is_positional(option) && !takes_value(option)) return app.add_flag(spelling);
  CLI::Option* declared = app.add_option(spelling);
  if (is_positional(option) && repeats(option))
    return declared->expected(1, -1)->allow_extra_args();
  return is_positional(option) ? declared : declared->take_all();
}

std::string help_command(const Command& command) {
  return command.name.empty() ? "grade --help" : fmt::format("grade {} --help", command.name);
}

[[noreturn]] void refuse(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    throw UsageError(fmt::format("unexpected argument '{}'; see {}", word, help_command(command)));
  }
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> valid;
  for (const Option& option : all_options(command)) {
    if (option.form.starts_with("--")) valid.push_back(name_of(option));
  }
  if (const std::optional<std::string> nearest = nearest_word(name, valid)) {
    throw UsageError(fmt::format("unknown option '{}'; did you mean '{}'?", name, *nearest));
  }
  const char* advice = command.name == "run" ? "the program's own arguments go after --; " : "";
  throw UsageError(
      fmt::format("unknown option '{}'; {}see {}", name, advice, help_command(command)));
}

/// CLI11 would take the next option for the value, as in `--out --jobs 2`.
void require_values(const std::vector<Option>& options, const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const auto option = std::ranges::find(options, words[i], name_of);
    if (option == options.end() || !takes_value(*option)) continue;
    if (i + 1 == words.size() || words[i + 1].empty() || words[i + 1].starts_with("--")) {
      throw UsageError(fmt::format("{} needs a value: {}", words[i], option->form));
    }
  }
}

}  // namespace

std::string name_of(const Option& option) {
  return option.form.substr(0, option.form.find_first_of(" ."));
}

bool is_positional(const Option& option) { return !option.form.starts_with('-'); }
bool repeats(const Option& option) { return option.form.ends_with("..."); }

bool takes_value(const Option& option) {
  return !is_positional(option) && option.form.find(' ') != std::string::npos;
}

std::vector<Option> all_options(const Command& command) {
  return command.options + std::vector<Option>{{"--verbose", "Log each step on standard error"},
                                               {"--help", "Show this help"}};
}

Arguments parse(const Command& command, std::vector<std::string> words) {
  Arguments arguments;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end() && command.passes_arguments) {
    arguments.set("--", {dashes + 1, words.end()});
    words.erase(dashes, words.end());
  }

  const std::vector<Option> options = all_options(command);
  require_values(options, words);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> declared;
  declared.reserve(options.size());
  for (const Option& option : options) declared.push_back(declare(app, option));
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see {}", error.what(), help_command(command)));
  }
  for (size_t i = 0; i < options.size(); ++i) {
    if (declared[i]->count() > 0) arguments.set(name_of(options[i]), declared[i]->results());
  }
  if (arguments.has("--help")) return arguments;
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse(command, extra);
  }
  for (const Option& option : options) {
    if (option.need == Need::required && !arguments.has(name_of(option))) {
      throw UsageError(
          fmt::format("{} is missing; see {}", name_of(option), help_command(command)));
    }
  }
  return arguments;
}

}  // namespace warpgrade::cli
