#include "intake/build_commands.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "intake/names.h"
#include "source/file.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

using Arguments = std::vector<std::string>;

/// Splits one line as a shell would. `;`, `&`, `|` and brackets end a command. wordexp() would
/// expand our own environment into it, and refuses those characters.
std::vector<Arguments> split_commands(std::string_view line) {
  std::vector<Arguments> commands(1);
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && source::contains(" \t;&|()", {&c, 1})) {
      if (c != ' ' && c != '\t' && !commands.back().empty()) commands.emplace_back();
      in_word = false;
      continue;
    }
    if (quote == 0 && c == '#' && !in_word) break;
    if (!std::exchange(in_word, true)) commands.back().emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (c == '\\' && i + 1 < line.size() &&
               (quote == 0 || (quote == '"' && source::contains("\"\\$", line.substr(i + 1, 1))))) {
      commands.back().back() += line[++i];
    } else {
      commands.back().back() += c;
    }
  }
  if (commands.back().empty()) commands.pop_back();
  return commands;
}

fs::path path_from(const fs::path& folder, const std::string& written) {
  const fs::path path = (folder / written).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

bool is_compiler(const std::string& word) {
  std::string name = to_lower(file_name(word));
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  name.resize(name.find_last_not_of("0123456789.-") + 1);
  return name.ends_with("gcc") || name.ends_with("++") ||
         source::is_one_of(name, {"nvcc", "cc", "clang", "cl", "icc", "icpc", "icx", "icpx", "nvc",
                                  "mpicc", "mpicxx", "hipcc"});
}

std::vector<fs::path> files_matching(const fs::path& pattern) {
  std::error_code ignored;
  if (fs::is_regular_file(pattern, ignored)) return {pattern};
  glob_t found{};
  ::glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return files;
}

/// Unpacks what nvcc passes on to the host compiler.
Arguments flat_arguments(Arguments::const_iterator word, Arguments::const_iterator end) {
  Arguments flat;
  for (; word != end; ++word) {
    std::string inner;
    if (source::is_one_of(*word, {"-Xcompiler", "--compiler-options"}) && word + 1 != end) {
      inner = *++word;
    } else if (word->starts_with("-Xcompiler=") || word->starts_with("--compiler-options=")) {
      inner = word->substr(word->find('=') + 1);
    } else {
      flat.push_back(*word);
    }
    std::ranges::replace(inner, ',', ' ');
    for (const std::string_view part : split_words(inner)) flat.emplace_back(part);
  }
  return flat;
}

/// CMake gives nvcc its include folders in a file of options.
Arguments with_options_files(const Arguments& words, const fs::path& folder) {
  Arguments all;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool follows_flag = i > 0 && source::is_one_of(words[i - 1], {"--options-file", "-optf"});
    const fs::path file = path_from(folder, words[i].substr(words[i].starts_with('@') ? 1 : 0));
    std::error_code ignored;
    if (!(follows_flag || words[i].starts_with('@')) || !fs::is_regular_file(file, ignored)) {
      all.push_back(words[i]);
      continue;
    }
    const std::string options = read_file(file);
    for (const std::string_view line : split_lines(options)) {
      for (const Arguments& part : split_commands(line))
        all.insert(all.end(), part.begin(), part.end());
    }
  }
  return all;
}

template <class T>
void add_once(std::vector<T>& list, T item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

/// The compiler looks where it runs, and then in the include folders.
fs::path find_first_include(const std::string& written, std::vector<fs::path> folders,
                            const fs::path& here) {
  folders.insert(folders.begin(), here);
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    if (fs::is_regular_file(folder / written, ignored)) return path_from(folder, written);
  }
  return written;
}

void read_compiler_command(const Arguments& words, const fs::path& folder, BuildInputs& inputs) {
  std::vector<fs::path> files;
  Arguments defines;
  Arguments headers;
  for (size_t i = 0; i < words.size(); ++i) {
    // -I x, -Ix and --include-path=x
    const auto value_of = [&](std::initializer_list<std::string_view> flags) {
      std::optional<std::string> value;
      for (const std::string_view flag : flags) {
        if (value || !words[i].starts_with(flag)) continue;
        const std::string_view rest = std::string_view(words[i]).substr(flag.size());
        if (rest.starts_with('=') || (!rest.empty() && !flag.starts_with("--"))) {
          value = rest.substr(rest.starts_with('=') ? 1 : 0);
        } else if (rest.empty() && i + 1 < words.size()) {
          value = words[++i];
        }
      }
      return value;
    };
    if (words[i].starts_with("-lineinfo") || source::is_one_of(words[i], {"-lib", "-link"}))
      continue;
    if (const auto path = value_of({"-I", "-isystem", "-iquote", "--include-path"})) {
      for (const std::string_view each : split(*path, ',')) {
        add_once(inputs.include_folders, path_from(folder, std::string(each)));
      }
    } else if (const auto header = value_of({"-include", "--include", "--pre-include"})) {
      for (const std::string_view each : split(*header, ',')) headers.emplace_back(each);
    } else if (const auto macro = value_of({"-D", "--define-macro"})) {
      defines.push_back(*macro);
    } else if (const auto library = value_of({"-l", "--library"})) {
      add_once(inputs.libraries, *library);
    } else if (const auto standard = value_of({"-std", "--std"})) {
      if (source::contains(*standard, "++2")) inputs.standard = 20;
    } else if (const auto stream = value_of({"--default-stream", "-default-stream"})) {
      if (stream == "per-thread") defines.emplace_back("CUDA_API_PER_THREAD_DEFAULT_STREAM");
    } else if (!value_of({"-o", "-MF", "-MT"}) && source::is_source_name(words[i])) {
      std::ranges::move(files_matching(path_from(folder, words[i])), std::back_inserter(files));
    }
  }
  for (const fs::path& file : files) {
    if (!inputs.units.emplace(file, defines).second) continue;
    for (const std::string& header : headers) {
      inputs.first_includes[file].push_back(
          find_first_include(header, inputs.include_folders, folder));
    }
  }
}

/// A database that was made on another machine names the project by the path that it had there.
/// Returns that path, or an empty one.
std::string former_folder(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;
  if (*file.lexically_relative(folder).begin() != "..") return {};
  std::string found;
  for (fs::path above = file.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (fs::is_regular_file(folder / file.lexically_relative(above), ignored)) found = above;
  }
  return found;
}

}  // namespace

std::vector<BuildCommand> commands_in_script(std::string_view script, const fs::path& folder) {
  std::vector<BuildCommand> commands;
  std::vector<fs::path> folders{folder};
  std::string line;
  for (const std::string_view part : split_lines(script)) {
    line += part;
    if (line.ends_with('\\')) {
      line.pop_back();
      continue;
    }
    // The form that editors follow too. The sandbox's locale keeps it untranslated.
    constexpr std::string_view kEntering = ": Entering directory '";
    if (const size_t at = line.find(kEntering); at != std::string::npos) {
      const size_t first = at + kEntering.size();
      folders.emplace_back(line.substr(first, line.size() - first - 1));
    } else if (source::contains(line, ": Leaving directory '") && folders.size() > 1) {
      folders.pop_back();
    } else {
      fs::path here = folders.back();
      for (Arguments& words : split_commands(line)) {
        if (words.front() == "cd" && words.size() == 2) here = path_from(here, words[1]);
        commands.push_back({here, std::move(words)});
      }
    }
    line.clear();
  }
  return commands;
}

std::vector<BuildCommand> commands_in_database(std::string_view json, const fs::path& folder) {
  std::vector<BuildCommand> commands;
  std::string former;
  try {
    for (const auto& entry : nlohmann::json::parse(decode_text(json))) {
      BuildCommand& command = commands.emplace_back();
      command.folder = path_from(folder, entry.at("directory").get<std::string>());
      if (entry.contains("arguments")) {
        command.words = entry.at("arguments").get<Arguments>();
      } else {
        for (const Arguments& words : split_commands(entry.at("command").get<std::string>())) {
          command.words.insert(command.words.end(), words.begin(), words.end());
        }
      }
      // Whatever it is called, it is a compiler.
      command.words.insert(command.words.begin(), "cc");
      const fs::path file = path_from(command.folder, entry.at("file").get<std::string>());
      if (former.empty()) former = former_folder(file, folder);
    }
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(
        fmt::format("compile_commands.json cannot be read: {}", printable_line(error.what())));
  }
  const auto moved = [&](std::string text) {
    const size_t at = former.empty() ? std::string::npos : (text + "/").find(former + "/");
    return at == std::string::npos ? text : text.replace(at, former.size(), folder.string());
  };
  for (BuildCommand& command : commands) {
    command.folder = moved(command.folder);
    for (std::string& word : command.words) word = moved(word);
  }
  return commands;
}

BuildInputs inputs_of(const std::vector<BuildCommand>& commands) {
  BuildInputs inputs;
  for (const auto& [folder, words] : commands) {
    // It may follow ccache, time or a variable's setting.
    const auto compiler = std::ranges::find_if(words, is_compiler);
    if (compiler == words.end() || source::is_one_of(words.front(), {"echo", "printf"})) continue;
    read_compiler_command(with_options_files(flat_arguments(compiler + 1, words.end()), folder),
                          folder, inputs);
  }
  return inputs;
}

}  // namespace warpgrade::intake
