// What a course's scripts and programs say about its data. They are only read, never run.

#include <algorithm>

#include "author/import_parts.h"
#include "base/text.h"

namespace warpgrade::author::importing {
namespace {

constexpr uintmax_t kLargestClue = 256 << 10;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// Climbs from MP2/data or Lab5/Dataset/Test to the folder with the programs.
fs::path lab_folder_of(const fs::path& course) {
  fs::path folder = fs::weakly_canonical(course);
  while (is_one_of(to_lower(folder.filename().string()), {"data", "dataset", "datasets", "test"})) {
    folder = folder.parent_path();
  }
  return folder;
}

/// "${i}/col.raw" and "%TEST%col.raw" both become "col.raw".
std::string file_name_in(std::string_view word) {
  while (word.ends_with('"') || word.ends_with('\'') || word.ends_with('`')) word.remove_suffix(1);
  return to_lower(word.substr(word.find_last_of("/\\%}\"'") + 1));
}

void read_script(const fs::path& script, std::string_view text, Clues& clues) {
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> words = split_words(line);
    const auto after = [&](std::string_view flag) {
      const auto found = std::ranges::find(words, flag);
      return words.end() - found < 2 ? std::string_view() : found[1];
    };
    if (after("-i").empty() || after("-e").empty()) continue;
    RunCommand command{.script = script, .type = file_name_in(after("-t"))};
    for (const std::string_view input : split(after("-i"), ','))
      command.inputs.push_back(file_name_in(input));
    clues.commands.push_back(std::move(command));
  }
}

/// Without blanks or line comments, so that calls can be found by their spelling.
std::string squeezed(std::string_view source) {
  std::string text;
  for (const std::string_view line : split_lines(source)) {
    for (const std::string_view word : split_words(line.substr(0, line.find("//")))) text += word;
  }
  return text;
}

/// The arguments of each call whose name ends in `name`, and all up to its semicolon.
std::vector<std::string_view> calls_of(std::string_view code, std::string_view name) {
  std::vector<std::string_view> calls;
  for (size_t at = code.find(name); at != code.npos; at = code.find(name, at + 1)) {
    const std::string_view rest = code.substr(at + name.size());
    calls.push_back(rest.substr(0, rest.find(';')));
  }
  return calls;
}

void read_program(std::string_view source, Clues& clues) {
  const std::string code = squeezed(source);
  if (!mentions(code, "Arg_read(") || !mentions(code, "main(")) return;
  const bool opencl = mentions(code, "clEnqueue") || mentions(code, "CL/");
  (opencl ? clues.opencl : clues.cuda) = true;

  size_t count = 0;
  bool counted = true;
  for (const std::string_view call : calls_of(code, "Arg_getInputFile(")) {
    const std::string_view index = call.substr(call.find(',') + 1, 2);
    const bool literal = index.size() == 2 && index[0] >= '0' && index[0] <= '9' && index[1] == ')';
    if (literal) count = std::max<size_t>(count, index[0] - '0' + 1);
    counted = counted && literal;
  }
  if (counted && count > 0) clues.input_counts.insert(count);

  clues.imports_floats |= mentions(code, "float*)wbImport(") ||
                          mentions(code, "float*)gpuTKImport(") || mentions(code, "\"Real\"");
  clues.imports_integers |=
      mentions(code, "int*)wbImport") || mentions(code, "\"Integer") || mentions(code, "\"Text\"");
}

}  // namespace

Clues gather_clues(const fs::path& course) {
  Clues clues;
  const fs::path folder = lab_folder_of(course);
  for (const fs::path& file : course_files(folder, 2)) {
    const std::string extension = to_lower(file.extension().string());
    const bool is_program = is_one_of(extension, {".cu", ".c", ".cpp", ".cc"});
    const bool is_markdown = is_one_of(extension, {".md", ".markdown"});
    const bool is_script =
        is_markdown || is_one_of(extension, {"", ".sh", ".bat", ".slurm", ".pbs", ".yml"});
    std::error_code unreadable;
    if ((!is_program && !is_script) || fs::file_size(file, unreadable) > kLargestClue) continue;
    const std::string text = to_utf8(read_file(file));
    if (is_program) read_program(text, clues);
    if (is_script) read_script(file, text, clues);
    const bool describes = is_one_of(to_lower(file.stem().string()), {"description", "readme"});
    if (is_markdown && describes && file.parent_path() == folder) clues.description = file;
  }
  return clues;
}

}  // namespace warpgrade::author::importing
