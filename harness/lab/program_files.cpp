#include "lab/program_files.h"

#include <algorithm>

#include "base/text.h"
#include "source/mend.h"

namespace warpgrade::lab {
namespace {

std::vector<std::string> included_by(const std::string& bytes) {
  const std::string text = source::plain_source(bytes);
  std::vector<std::string> names;
  for (const source::Token& token : source::Tokens(text)) {
    if (token.kind != source::TokenKind::header_name) continue;
    std::ranges::replace(names.emplace_back(token.text.substr(1, token.text.size() - 2)), '\\',
                         '/');
  }
  return names;
}

/// A script may be in any language, so each word of it may be a file or a Python module.
std::vector<std::string> named_by(const std::string& text) {
  if (text.find('\0') != std::string::npos) return {};
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(text)) {
    std::string words(trim(line).starts_with('#') ? "" : line);
    std::ranges::replace_if(
        words, [](char c) { return source::contains("\"'`(),;=", {&c, 1}); }, ' ');
    const std::vector<std::string_view> parts = split_words(words);
    for (const std::string_view word : parts) {
      names.emplace_back(word.substr(word.starts_with('/') ? 1 : 0));
      if (!source::is_one_of(parts.front(), {"import", "from"})) continue;
      std::ranges::replace(names.back(), '.', '/');
      names.back() += ".py";
    }
  }
  return names;
}

}  // namespace

std::vector<source::SourceFile> files_of_program(const fs::path& program) {
  const bool is_compiled = source::is_source_name(program.string());
  const fs::path top = program.parent_path();
  std::vector<source::SourceFile> files{{program.filename(), read_file(program)}};
  for (size_t i = 0; i < files.size(); ++i) {
    const fs::path folder = fs::path(files[i].name).parent_path();
    const bool is_script =
        i == 0 || files[i].name.ends_with(".py") || files[i].bytes.starts_with("#!");
    if (!is_compiled && !is_script) continue;
    for (const std::string& written :
         is_compiled ? included_by(files[i].bytes) : named_by(files[i].bytes)) {
      const std::string name = (folder / written).lexically_normal();
      std::error_code ignored;
      if (!name.starts_with('/') && fs::is_regular_file(top / name, ignored) &&
          std::ranges::count(files, name, &source::SourceFile::name) == 0) {
        files.push_back({name, read_file(top / name)});
      }
    }
  }
  return files;
}

}  // namespace warpgrade::lab
