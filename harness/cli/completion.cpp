#include <algorithm>
#include <set>

#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

struct CompletionArguments {
  std::vector<std::string> words;

  Options options() { return {{"-- WORDS", &words, "What has been typed so far"}}; }
};

// The script only passes the line to `grade completion --`. With no answer, the shell offers files.
constexpr std::string_view kCompletionScript = R"script(_grade() {
  COMPREPLY=($("${COMP_WORDS[@]:0:1}" completion -- "${COMP_WORDS[@]:1:$COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _grade grade
)script";

void add_lab_names(std::set<std::string>& words) {
  for (const fs::path& folder : lab::lab_folders()) {
    try {
      const lab::Lab lab = lab::load_lab(folder);
      words.insert(lab.name);
      words.insert(lab.aliases.begin(), lab.aliases.end());
    } catch (const UsageError&) {
      words.insert(folder.filename());
    }
  }
}

const Choice* choice_after(const Command& command, const std::string& word) {
  const auto option = std::ranges::find(command.options, word, &Option::name);
  return option == command.options.end() ? nullptr : std::get_if<Choice>(&option->field);
}

/// The words that may follow `before`, which leaves out "grade".
std::set<std::string> possible_words(const std::vector<std::string>& before, bool option_wanted) {
  auto command = std::ranges::find(commands(), before.empty() ? "" : before[0], &Command::name);
  if (command == commands().end()) command = std::ranges::find(commands(), "", &Command::name);

  std::set<std::string> words;
  if (option_wanted) {
    CommonArguments common;
    for (const Option& option : command->options + common.options()) {
      if (!option.is_positional() && !option.takes_the_rest()) words.insert(option.name());
    }
  } else if (before.empty()) {
    for (const Command& each : commands()) words.insert(each.name);
    add_lab_names(words);
  } else if (const Choice* choice = choice_after(*command, before.back())) {
    words.insert(choice->words.begin(), choice->words.end());
  } else if (before == std::vector{command->name} && !command->options.empty() &&
             command->options.front().name() == "LAB") {
    add_lab_names(words);
  }
  words.erase("");
  return words;
}

int run_completion(const CompletionArguments& arguments) {
  std::vector<std::string> before = arguments.words;
  if (before.empty()) {
    print(std::string(kCompletionScript));
    return kExitPassed;
  }
  const std::string begun = before.back();
  before.pop_back();
  for (const std::string& word : possible_words(before, begun.starts_with('-'))) {
    if (word.starts_with(begun)) print(word + '\n');
  }
  return kExitPassed;
}

const Registration completion_registration(
    run_completion,
    {
        .name = "completion",
        .summary = "Print the shell script for tab completion",
        .examples = {{"source <(grade completion)",
                      "Turn it on in bash, or in zsh after bashcompinit"},
                     {"grade completion -- show la", "List what could complete the last word"}},
    });

}  // namespace
}  // namespace warpgrade::cli
