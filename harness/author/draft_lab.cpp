#include "author/draft_lab.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "intake/names.h"
#include "intake/outline.h"
#include "source/constants.h"
#include "source/functions.h"
#include "source/mend.h"

namespace warpgrade::author {
namespace {

using Names = std::vector<std::string>;

/// By its comments, and not by what it prints: "Your code ran in %f ms".
bool has_blank_to_fill(std::string_view bytes) {
  const std::string text = source::plain_source(bytes);
  source::Edits edits(text);
  for (const source::Token& token : source::Tokens(text)) {
    if (token.kind == source::TokenKind::literal) edits.replace(token.text, "");
  }
  const std::string rest = edits.applied();
  // In lower case, "todo" is a word of Spanish.
  return source::contains(rest, "TODO") ||
         contains_any(rest, {"todo:", "@todo", "/todo\n", "/ todo\n", "to do:", "fixme", "//@@",
                             "code here", "code goes", "your code below",
                             "your code:", "your code\n", "insert code", "fill in"});
}

/// By the first sign that any of the source files shows.
Names files_to_hand_in(const intake::Submission& program) {
  using File = source::SourceFile;
  const std::initializer_list<std::function<bool(const File&)>> signs{
      [](const File& file) { return has_blank_to_fill(file.bytes); },
      [](const File& file) { return contains_any(intake::file_name(file.name), {"student"}); },
      [](const File& file) { return source::contains(file.bytes, "__global__"); },
      [](const File& file) { return intake::outline_of(file.bytes).uses_device; }};
  for (const auto& shows : signs) {
    Names names;
    for (const File& file : program.files) {
      if (source::is_source_name(file.name) && shows(file)) names.push_back(file.name);
    }
    if (!names.empty()) return names;
  }
  return {program.program};
}

bool says_it_is_wrong(std::string_view message) {
  return contains_any(message, {"mismatch", "incorrect", "wrong", "not correct"});
}

/// Such as a comparison or a CPU reference. An empty function may be the one that students write.
bool is_finished_host_code(std::string_view text) {
  return !contains_any(text, {"cuda", "__global__", "__device__", "<<<"}) &&
         contains_any(text.substr(text.find('{')), {"for", "while", "<", ">", "==", "!="});
}

/// `main`, the functions whose names say that they check, and the plain ones that those call.
Names functions_of_check(const source::Tokens& tokens) {
  const std::vector<source::Function> functions = source::functions_in(tokens);
  Names kept;
  std::set<std::string_view> called;
  for (size_t known = SIZE_MAX; std::exchange(known, kept.size()) != kept.size();) {
    for (const source::Function& function : functions) {
      const std::string_view text = tokens.span(function.first, function.last);
      if (!function.has_body || has_blank_to_fill(text) ||
          std::ranges::count(kept, function.name) > 0)
        continue;
      if (function.name != "main" &&
          !contains_any(function.name, {"verify", "check", "valid", "compare"}) &&
          !(called.contains(function.name) && is_finished_host_code(text)))
        continue;
      kept.push_back(function.name);
      for (size_t i = function.parameters; i < function.last; ++i) called.insert(tokens[i].text);
    }
  }
  return kept;
}

std::string as_yaml_list(const Names& names) {
  YAML::Emitter out;
  out << YAML::Flow << names;
  return out.c_str();
}

class Drafter {
 public:
  Drafter(const fs::path& starter, const intake::Submission& program)
      : starter_(starter), program_(program), hand_in_(files_to_hand_in(program)) {
    for (const source::SourceFile& file : program.files) {
      uses_wb_ |= source::contains(file.bytes, "wbSolution");
      for (const std::string& written : intake::outline_of(file.bytes).includes)
        included_.emplace_back(intake::file_name(written));
    }
  }

  Draft draft(const std::string& name) && {
    spec_ = fmt::format(
        "# yaml-language-server: $schema=../lab.schema.json\nversion: 1\ntitle: '{}'\n", name);
    add_list("hand_in", hand_in_);
    draft_.guesses.push_back(fmt::format("Students hand in {}.", intake::list_names(hand_in_)));
    copy_files();
    describe_build();
    if (uses_wb_) {
      describe_wb_data();
    } else {
      describe_own_check();
    }
    draft_.files["lab.yaml"] = spec_;
    draft_.files.emplace("statement.md",
                         fmt::format("# {}\n\nComplete {}.\n", name, intake::list_names(hand_in_)));
    return std::move(draft_);
  }

 private:
  bool is_handed_in(const std::string& name) const {
    return std::ranges::count(hand_in_, name) > 0;
  }

  void add_list(std::string_view key, const Names& names) {
    if (!names.empty()) spec_ += fmt::format("{}: {}\n", key, as_yaml_list(names));
  }

  void copy_files() {
    constexpr uintmax_t kMostBytes = 1 << 20;
    for (const source::SourceFile& file : program_.files) {
      if (file.name.starts_with("../")) {
        const std::string inside = file.name.substr(file.name.rfind("../") + 3);
        draft_.files["supplied" / fs::path(inside)] = file.bytes;
        draft_.guesses.push_back(fmt::format(
            "{} is supplied as {}: a handout's build files need that path.", file.name, inside));
      } else if (!fs::is_directory(starter_)) {
        draft_.files["starter" / fs::path(file.name)] = file.bytes;
      }
    }
    if (!fs::is_directory(starter_)) return;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(starter_)) {
      const std::string name = entry.path().lexically_relative(starter_);
      if (!entry.is_regular_file() || intake::is_debris(name) || intake::in_build_folder(name) ||
          entry.file_size() > kMostBytes) {
        continue;
      }
      std::string bytes = read_file(entry);
      if (bytes.starts_with("\177ELF")) continue;
      if (contains_any(name, {"solution"}) && !is_in_program(name)) {
        draft_.guesses.push_back(fmt::format("{} is a solution, so students do not get it.", name));
        draft_.files["solutions" / entry.path().filename()] = std::move(bytes);
        continue;
      }
      if (to_lower(name) == "readme.md") draft_.files["statement.md"] = bytes;
      const bool is_fixed =
          is_in_program(name) && source::is_source_name(name) && !is_handed_in(name) &&
          (name == program_.program || is_included(name) ||
           contains_any(name, {"ref", "test", "check", "compare"}) ||
           std::ranges::any_of(intake::outline_of(bytes).strings, says_it_is_wrong));
      if (is_fixed)
        draft_.guesses.push_back(
            fmt::format("{} is supplied, so students cannot change it.", name));
      draft_.files[(is_fixed ? "supplied" : "starter") / fs::path(name)] = std::move(bytes);
    }
  }

  bool is_included(const std::string& name) const {
    return std::ranges::count(included_, intake::file_name(name)) > 0;
  }

  bool is_in_program(const std::string& name) const {
    return std::ranges::count(program_.files, name, &source::SourceFile::name) > 0;
  }

  /// A program of one file needs no list, and may then be handed in under any name.
  void describe_build() {
    Names sources;
    for (const source::SourceFile& file : program_.files) {
      if (source::is_source_name(file.name) &&
          draft_.files.contains("starter" / fs::path(file.name)) && !is_included(file.name)) {
        sources.push_back(file.name);
      }
    }
    if (program_.files.size() > 1) add_list("sources", sources);
    Names folders = program_.project.include_folders;
    std::erase_if(folders, [](const std::string& folder) { return folder.starts_with('.'); });
    add_list("include", folders);
    Names defines = program_.project.defines;
    for (const auto& [unit, macros] : program_.project.units) {
      std::ranges::copy_if(macros, std::back_inserter(defines), [&](const std::string& macro) {
        return is_handed_in(unit) && std::ranges::count(defines, macro) == 0;
      });
    }
    add_list("defines", defines);
    add_list("libraries", program_.project.libraries);
    for (const auto& [unit, headers] : program_.project.first_includes) {
      draft_.guesses.push_back(fmt::format("A lab has no -include: make {} include {} itself.",
                                           unit, intake::list_names(headers)));
    }
  }

  void describe_wb_data() {
    spec_ +=
        "run: wb\ngenerator: generate.cpp\ninputs: [{file: input0.raw}, {file: input1.raw}]\n"
        "outputs: [{file: output.raw, absolute: 1e-6, relative: 1e-6}]\ncases:\n"
        "  - {name: small, points: 40, params: {n: 7}}\n"
        "  - {name: large, points: 60, params: {n: 20000}}\n";
    draft_.files["generate.cpp"] = read_file(share_dir() / "new-lab/generate.cpp");
    draft_.guesses.emplace_back(
        "generate.cpp adds two vectors: write this lab's inputs and answers "
        "there, or use grade import if the course has datasets.");
  }

  /// The literal's start, up to anything that a pattern or printf reads specially.
  static std::string plain_start(std::string_view literal) {
    while (literal.starts_with("\\n") || literal.starts_with("\\t")) literal.remove_prefix(2);
    literal.remove_prefix(std::min(literal.find_first_not_of("*[ "), literal.size()));
    return std::string(trim(literal.substr(0, literal.find_first_of("%\\.[]()*+?{}|^$"))));
  }

  void describe_own_check() {
    spec_ += "run: self-check\n";
    Names good;
    Names bad;
    for (const source::SourceFile& file : program_.files) {
      if (file.name != program_.program && is_handed_in(file.name)) continue;
      for (const std::string& literal : intake::outline_of(file.bytes).strings) {
        const std::string start = plain_start(literal);
        const bool is_bad = says_it_is_wrong(start) || contains_any(start, {"fail"});
        Names& list = is_bad ? bad : good;
        if ((is_bad || contains_any(start, {"success", "passed", "correct!", "pass!"}) ||
             start == "PASS") &&
            std::ranges::count(list, start) == 0) {
          list.push_back(start);
        }
      }
    }
    if (!good.empty()) add_list("must_print", {fmt::format("{}", fmt::join(good, "|"))});
    add_list("must_not_print", bad);
    draft_.guesses.emplace_back(
        good.empty() && bad.empty()
            ? "The program checks itself, and says so by its exit status alone."
            : "The program checks itself: see that must_print and must_not_print are its "
              "verdicts.");
    keep_check_from_starter();
    constexpr double kLargestQuickSize = 1 << 16;
    const std::vector<source::ProgramSize> sizes = source::sizes_of(program_.files);
    if (sizes.empty()) return;
    if (const source::ProgramSize& size = sizes.front(); size.value > kLargestQuickSize) {
      spec_ += fmt::format("set: {{{}: {}}}\n", size.name, 1 << 14);
      draft_.guesses.push_back(fmt::format("{} is the size, and may be made smaller.", size.name));
    } else {
      spec_ += fmt::format("# set: {{{}: {:.0f}}}\n", size.name, size.value);
    }
  }

  void keep_check_from_starter() {
    if (!is_handed_in(program_.program)) return;
    const std::string text = source::plain_source(
        std::ranges::find(program_.files, program_.program, &source::SourceFile::name)->bytes);
    const Names kept = functions_of_check(source::Tokens(text));
    add_list("from_starter", kept);
    draft_.guesses.push_back(
        kept.empty()
            ? "Students complete main, so they could weaken its check."
            : fmt::format("Students have no need to change {}.", intake::list_names(kept)));
  }

  const fs::path& starter_;
  const intake::Submission& program_;
  Names hand_in_;
  Names included_;
  bool uses_wb_ = false;
  std::string spec_;
  Draft draft_;
};

}  // namespace

Draft draft_lab(const std::string& name, const fs::path& starter,
                const intake::Submission& program) {
  if (program.problem != intake::Problem::none) {
    throw UsageError(fmt::format("--from {}: {}", starter.string(), program.explanation));
  }
  if (program.program.empty()) {
    throw UsageError(fmt::format("--from {}: no file has a main function; add the course's driver",
                                 starter.string()));
  }
  return Drafter(starter, program).draft(name);
}

}  // namespace warpgrade::author
