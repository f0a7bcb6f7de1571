#include "intake/notebook.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

/// A cell's text is a string, or a list of its lines.
std::string cell_text(const nlohmann::json& source) {
  std::string text;
  for (const nlohmann::json& part : source) text += part.get<std::string>();
  return text;
}

void add_cell(std::string_view text, size_t number, std::map<std::string, std::string>& files) {
  const size_t end = text.find('\n', text.find("%%"));
  if (end == std::string_view::npos) return;
  std::vector<std::string_view> magic = split_words(text.substr(0, end));
  const std::string_view body = text.substr(end + 1);
  if (magic[0] == "%%cuda" || magic[0] == "%%cu" || magic[0] == "%%grade") {
    files[fmt::format("cell{}.cu", number)] = body;
  } else if (magic[0] == "%%writefile" || magic[0] == "%%file") {
    const bool appends = std::erase(magic, "-a") + std::erase(magic, "--append") > 0;
    if (magic.size() != 2) return;
    std::string path(magic[1]);
    std::erase_if(path, [](char c) { return c == '"' || c == '\''; });
    // Colab's paths are often absolute, as in /content/lab.cu.
    const std::string name(file_name(path));
    const Role role = role_of(name);
    if (role != Role::source && role != Role::header && role != Role::kernels) return;
    if (!appends) files[name].clear();
    files[name] += body;
  }
}

}  // namespace

std::vector<source::SourceFile> notebook_sources(const source::SourceFile& notebook) {
  std::map<std::string, std::string> files;
  try {
    const nlohmann::json json = nlohmann::json::parse(notebook.bytes);
    size_t number = 0;
    for (const nlohmann::json& cell : json.at("cells")) {
      ++number;
      if (cell.at("cell_type") == "code") add_cell(cell_text(cell.at("source")), number, files);
    }
  } catch (const nlohmann::json::exception&) {
    return {};
  }
  std::vector<source::SourceFile> sources;
  sources.reserve(files.size());
  for (auto& [name, text] : files) {
    sources.push_back({join_path(notebook.name, clean_path(name).path), std::move(text)});
  }
  return sources;
}

}  // namespace warpgrade::intake
