#include "source/starter_functions.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/functions.h"
#include "source/libraries.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

struct StarterFunction {
  std::string name;
  std::string types;
  std::string file;
  int line = 0;
  std::string text;
  bool is_placed = false;
};

std::vector<StarterFunction> definitions_in(const std::vector<SourceFile>& files,
                                            const std::vector<std::string>& names) {
  std::vector<StarterFunction> found;
  for (const SourceFile& file : files) {
    const std::string text = plain_source(file.bytes);
    const Tokens tokens(text);
    for (const Function& function : functions_in(tokens)) {
      const auto is_it = [&](const std::string& name) { return is_named(function.name, name); };
      if (!function.has_body || std::ranges::none_of(names, is_it)) continue;
      found.push_back({function.name, parameter_types(tokens, function), file.name,
                       tokens[function.first].line,
                       std::string(tokens.span(function.first, function.last))});
    }
  }
  return found;
}

/// Of overloads, the one with the same parameters; of several programs, the one in the same file.
StarterFunction* counterpart_of(const Function& own, const std::string& types,
                                std::string_view file, std::vector<StarterFunction>& starters) {
  StarterFunction* best = nullptr;
  int best_rank = -1;
  for (StarterFunction& starter : starters) {
    const int rank = (file_name_of(starter.file) == file_name_of(file) ? 2 : 0) +
                     (starter.types == types ? 1 : 0);
    if (starter.name != own.name || rank <= best_rank) continue;
    best = &starter;
    best_rank = rank;
  }
  return best;
}

std::string spliced(const StarterFunction& starter) {
  return "\n" + line_directive(starter.line, std::string(kStarterFolder) + starter.file) +
         starter.text + "\n";
}

void replace_in(SourceFile& file, std::vector<StarterFunction>& starters) {
  const Tokens tokens(file.bytes);
  const std::vector<Function> functions = functions_in(tokens);
  Edits edits(file.bytes);
  for (const Function& own : functions) {
    const std::string types = parameter_types(tokens, own);
    StarterFunction* starter =
        own.has_body ? counterpart_of(own, types, file.name, starters) : nullptr;
    if (starter == nullptr) continue;
    const auto is_closer = [&](const Function& other) {
      return other.has_body && other.name == own.name &&
             parameter_types(tokens, other) == starter->types;
    };
    if (types != starter->types && std::ranges::any_of(functions, is_closer)) continue;
    for (StarterFunction& other : starters) other.is_placed |= other.name == own.name;
    const std::string_view written = tokens.span(own.first, own.last);
    if (written == starter->text) continue;
    edits.replace(written, spliced(*starter) + line_directive(tokens[own.first].line, file.name));
  }
  file.bytes = edits.applied();
}

}  // namespace

bool defines_function(const std::vector<SourceFile>& files, std::string_view name) {
  return !definitions_in(files, {std::string(name)}).empty();
}

void take_starter_functions(const Project& project, std::vector<SourceFile>& files) {
  if (project.starter_functions.empty()) return;
  std::vector<StarterFunction> starters =
      definitions_in(project.starter, project.starter_functions);
  for (SourceFile& file : files) replace_in(file, starters);
  for (const StarterFunction& starter : starters) {
    auto home = std::ranges::find_if(files, [&](const SourceFile& file) {
      return file_name_of(file.name) == file_name_of(starter.file);
    });
    if (home == files.end()) home = std::ranges::find_if(files, is_source_name, &SourceFile::name);
    if (starter.is_placed || home == files.end()) continue;
    home->bytes += spliced(starter);
    for (StarterFunction& other : starters) other.is_placed |= other.name == starter.name;
  }
}

std::string line_directive(int line, std::string_view file) {
  std::string name;
  for (const char c : file) {
    if (c == '"' || c == '\\') name += '\\';
    name += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return fmt::format("#line {} \"{}\"\n", line, name);
}

}  // namespace warpgrade::source
