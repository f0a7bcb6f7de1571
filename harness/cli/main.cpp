#include <fmt/core.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/parser.h"

namespace warpgrade::cli {
namespace {

const Command* command_named(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

/// Takes the command's name out of the words. Options may come before it.
const Command& take_command(std::vector<std::string>& words) {
  const Command& grading = *command_named("");
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    if (word->starts_with('-')) {
      const auto option = std::ranges::find(grading.options, *word, &Option::name);
      const bool has_value =
          *word == "-j" || (option != grading.options.end() && option->takes_value());
      if (has_value && word + 1 != words.end()) ++word;
      continue;
    }
    const Command* command = command_named(*word);
    if (command == nullptr) break;
    words.erase(word);
    return *command;
  }
  return grading;
}

void start_logging(bool verbose) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("grade"));
  spdlog::set_pattern("%H:%M:%S.%e %^%l%$ %v");
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::warn);
}

/// A conda package brings its own compilers and sandbox, and works without being activated.
void prefer_own_tools() {
  const fs::path bin = executable_path().parent_path();
  std::error_code ignored;
  if (!fs::is_directory(bin.parent_path() / "conda-meta", ignored)) return;
  const char* path = std::getenv("PATH");
  ::setenv("PATH", fmt::format("{}:{}", bin.string(), path == nullptr ? "/usr/bin" : path).c_str(),
           1);
}

int dispatch(std::vector<std::string> words) {
  if (!words.empty() && words.front() == "--version") {
    print(fmt::format("grade (Warpgrade) {}\n", version()));
    return kExitPassed;
  }
  const bool bare = words.empty();
  if (!bare && words.front() == "help") words.front() = "--help";
  const Command& command = take_command(words);
  if (bare) {
    fmt::print(stderr, "{}", help_for(command, report::terminal_style_for(STDERR_FILENO)));
    return kExitUsage;
  }
  const CommonArguments common = parse(command, std::move(words));
  if (common.help) {
    print(help_for(command, report::terminal_style_for(STDOUT_FILENO)));
    return kExitPassed;
  }
  start_logging(common.verbose);
  prefer_own_tools();
  return command.run();
}

}  // namespace
}  // namespace warpgrade::cli

int main(int argc, char** argv) {
  namespace cli = warpgrade::cli;
  try {
    return cli::dispatch({argv + 1, argv + argc});
  } catch (const warpgrade::UsageError& error) {
    cli::complain(error.what());
    return cli::kExitUsage;
  } catch (const std::exception& error) {
    cli::complain(error.what());
    return cli::kExitUngraded;
  }
}
