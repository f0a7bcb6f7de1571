#pragma once

// How a command joins `grade`. Each has one file in this folder, shaped like this:
//
//   struct ShowArguments {
//     std::string lab;
//     Options options() { return {{"LAB", &lab, "A lab's name", Need::required}}; }
//   };
//
//   int run_show(const ShowArguments& arguments);
//
//   const Registration show_registration(run_show, {.name = "show", .summary = "Show a lab"});

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/option.h"

namespace warpgrade::cli {

inline constexpr int kExitPassed = 0;
inline constexpr int kExitPointsLost = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitUngraded = 3;

struct Example {
  std::string command;
  std::string meaning;
};

struct Command {
  std::string name;  ///< empty for `grade LAB`
  std::string summary;
  std::vector<Example> examples;
  Options options;  ///< set by Registration, like `run`
  /// Returns the exit status. A UsageError is printed and gives 2; any other exception gives 3.
  std::function<int()> run;
};

/// What every command takes besides its own options.
struct CommonArguments {
  bool verbose = false;
  bool help = false;

  Options options() {
    return {{"--verbose", &verbose, "Log each step on standard error"},
            {"--help", &help, "Show this help"}};
  }
};

struct NoArguments {
  static Options options() { return {}; }
};

class Registration {
 public:
  template <class Arguments>
  Registration(int (*run)(const Arguments&), Command command) {
    add([run, command = std::move(command)]() mutable {
      const auto arguments = std::make_shared<Arguments>();
      command.options = arguments->options();
      command.run = [run, arguments] { return run(*arguments); };
      return command;
    });
  }

 private:
  /// A command is made on first use: its options may come from tables that other files fill.
  static void add(std::function<Command()> make);
};

const std::vector<Command>& commands();

}  // namespace warpgrade::cli
