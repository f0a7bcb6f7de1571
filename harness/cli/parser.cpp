#include "cli/parser.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade::cli {
namespace {

std::string spelling_of(const std::string& name) {
  if (name == "--help") return "-h,--help";
  if (name == "--verbose") return "-v,--verbose";
  return name == "--jobs" ? "-j,--jobs" : name;
}

template <class T>
T number_for(const std::string& name, const Number<T>& number, const std::string& typed) {
  std::string_view text = typed;
  if (text.ends_with(number.unit)) text.remove_suffix(number.unit.size());
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const bool in_range = value >= number.least && value <= number.most;
  if (error != std::errc() || end != text.end() || !in_range) {
    throw UsageError(fmt::format("{} needs a number from {} to {}, not '{}'", name, number.least,
                                 number.most, text));
  }
  if (static_cast<T>(value) == value) return static_cast<T>(value);
  throw UsageError(fmt::format("{} needs a whole number, not '{}'", name, text));
}

void require_choice(const std::string& name, const Choice& choice, const std::string& typed) {
  if (std::ranges::count(choice.words, typed) > 0) return;
  const std::optional<std::string> nearest = nearest_word(typed, choice.words);
  throw UsageError(fmt::format("{} must be {} or {}, not '{}'{}", name,
                               fmt::join(choice.words.begin(), choice.words.end() - 1, ", "),
                               choice.words.back(), typed,
                               nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
}

/// Binds an option to its field, whatever the field's type.
struct Binder {
  CLI::App& app;
  const Option& option;

  std::string spelling() const { return spelling_of(option.name()); }

  CLI::Option* last_value(const std::function<void(const std::string&)>& store) const {
    CLI::Option* bound = app.add_option_function<std::string>(spelling(), store);
    return option.is_positional() ? bound : bound->take_last();
  }

  CLI::Option* operator()(bool* field) const { return app.add_flag(spelling(), *field); }

  CLI::Option* operator()(std::vector<std::string>* field) const {
    return app.add_option(spelling(), *field)->allow_extra_args(option.is_positional());
  }

  template <class Text>
  CLI::Option* operator()(Text* field) const {
    return last_value([field](const std::string& typed) { *field = typed; });
  }

  template <class T>
  CLI::Option* operator()(const Number<T>& number) const {
    return last_value([&number, name = option.name()](const std::string& typed) {
      *number.field = number_for(name, number, typed);
    });
  }

  CLI::Option* operator()(const Choice& choice) const {
    return last_value([&choice, name = option.name()](const std::string& typed) {
      require_choice(name, choice, typed);
      *choice.field = typed;
    });
  }
};

std::string help_command(const Command& command) {
  return command.name.empty() ? "grade --help" : fmt::format("grade {} --help", command.name);
}

[[noreturn]] void refuse(const Command& command, const Options& options, const std::string& word) {
  if (!word.starts_with('-')) {
    throw UsageError(fmt::format("unexpected argument '{}'; see {}", word, help_command(command)));
  }
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> valid;
  for (const Option& option : options) {
    if (option.form.starts_with("--")) valid.push_back(option.name());
  }
  if (const std::optional<std::string> nearest = nearest_word(name, valid)) {
    throw UsageError(fmt::format("unknown option '{}'; did you mean '{}'?", name, *nearest));
  }
  const char* advice = command.name == "run" ? "the program's own arguments go after --; " : "";
  throw UsageError(
      fmt::format("unknown option '{}'; {}see {}", name, advice, help_command(command)));
}

/// CLI11 would take the next option for the value, as in `--out --jobs 2`.
void require_values(const Options& options, const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const auto option = std::ranges::find(options, words[i], &Option::name);
    if (option == options.end() || !option->takes_value()) continue;
    if (i + 1 == words.size() || words[i + 1].empty() || words[i + 1].starts_with("--")) {
      throw UsageError(fmt::format("{} needs a value: {}", words[i], option->form));
    }
  }
}

}  // namespace

CommonArguments parse(const Command& command, std::vector<std::string> words) {
  CommonArguments common;
  Options options = command.options + common.options();
  if (const auto rest = std::ranges::find_if(options, &Option::takes_the_rest);
      rest != options.end()) {
    if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
      std::get<std::vector<std::string>*>(rest->field)->assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
    options.erase(rest);
  }
  require_values(options, words);

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> required;
  for (const Option& option : options) {
    const CLI::Option* bound = std::visit(Binder{app, option}, option.field);
    if (option.need == Need::required) required.push_back(bound);
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see {}", error.what(), help_command(command)));
  }
  if (common.help) return common;
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse(command, options, extra);
  }
  for (const CLI::Option* option : required) {
    if (option->count() > 0) continue;
    throw UsageError(
        fmt::format("{} is missing; see {}", option->get_name(), help_command(command)));
  }
  return common;
}

}  // namespace warpgrade::cli
