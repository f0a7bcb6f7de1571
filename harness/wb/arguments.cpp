#include <deque>

#include "base/text.h"
#include "wb/invocation.h"
#include "wb/support.h"

namespace warpgrade::wb {
namespace {

/// wbArg_t is copied freely and rarely deleted, so its lists last as long as the program.
char** keep_names(const std::vector<std::string_view>& names) {
  static std::deque<std::string> texts;
  static std::deque<std::vector<char*>> lists;
  std::vector<char*>& list = lists.emplace_back();
  for (const std::string_view name : names) list.push_back(texts.emplace_back(name).data());
  list.push_back(nullptr);
  return list.data();
}

void set_inputs(wbArg_t& args, std::vector<std::string_view> names) {
  std::erase(names, "");
  args.inputCount = static_cast<int>(names.size());
  args.inputFiles = keep_names(names);
}

/// Only the first letter counts, so -input and --input both mean -i. 0 for any other word.
char flag_letter(std::string_view word) {
  if (!word.starts_with('-')) return 0;
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return !word.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0 ? word[0] : '\0';
}

bool is_wb_flag(const char* word) {
  return std::string_view("ieotsh").find(flag_letter(word)) != std::string_view::npos;
}

[[noreturn]] void print_usage(const char* program) {
  std::printf(
      "Usage: %s -i INPUT[,INPUT...] [-e EXPECTED] [-o OUTPUT] [-t TYPE]\n"
      "       %s INPUT... EXPECTED\n"
      "TYPE is vector, matrix, integral_vector, histogram, image or text.\n",
      program, program);
  std::exit(EXIT_SUCCESS);
}

/// Bare words among flags are the program's own business.
void read_flags(wbArg_t& args) {
  for (int i = 1; i < args.argc; ++i) {
    const char letter = flag_letter(args.argv[i]);
    if (letter == 0) continue;
    if (letter == 'h') print_usage(args.argv[0]);
    if (!is_wb_flag(args.argv[i])) {
      std::fprintf(stderr, "wbArg_read: ignoring the option %s\n", args.argv[i]);
      continue;
    }
    if (i + 1 == args.argc) stop_program(wbString("wbArg_read: ", args.argv[i], " needs a value"));
    char* value = args.argv[++i];
    if (letter == 'i') set_inputs(args, split(value, ','));
    if (letter == 'e') args.expectedOutput = value;
    if (letter == 'o') args.outputFile = value;
    if (letter == 't') args.type = value;
    if (letter == 's') args.sessionId = value;
  }
  if (args.expectedOutput != nullptr && !is_graded()) expect_answer();
}

void read_positions(wbArg_t& args) {
  if (args.argc < 2) return;
  set_inputs(args, {args.argv + 1, args.argv + args.argc});
  if (args.inputCount < 2) return;
  // It stays in the list, because the single header gives it as the input after the last.
  args.expectedOutput = args.inputFiles[--args.inputCount];
}

}  // namespace
}  // namespace warpgrade::wb

wbArg_t wbArg_read(int argc, char** argv) {
  using namespace warpgrade;
  wbArg_t args{.argc = argc, .argv = argv, .inputFiles = wb::keep_names({})};
  if (argc > 1 && std::any_of(argv + 1, argv + argc, wb::is_wb_flag)) {
    wb::read_flags(args);
  } else {
    wb::read_positions(args);
  }
  if (const char* inputs = std::getenv(wb::kInputsVariable)) {
    std::vector<std::string_view> names = split_lines(inputs);
    const int count = static_cast<int>(names.size());
    if (args.expectedOutput != nullptr) names.emplace_back(args.expectedOutput);
    args.inputFiles = wb::keep_names(names);
    args.inputCount = count;
  }
  return args;
}

char* wbArg_getInputFile(const wbArg_t& args, int index) {
  return index < 0 || index > args.inputCount ? nullptr : args.inputFiles[index];
}
