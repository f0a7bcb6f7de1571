#include "sandbox/environment.h"

#include <unistd.h>

#include <cstdlib>

#include "sandbox/plan.h"
#include "sandbox/view.h"

namespace warpgrade::sandbox {
namespace {

using Variables = std::map<std::string, std::string>;

Variables variables_of(const Command& command) {
  Variables variables = command.environment;
  if (command.channel) variables["WARPGRADE_CHANNEL"] = std::to_string(kChannelDescriptor);
  if (command.link) variables["WARPGRADE_LINK"] = std::to_string(kLinkDescriptor);
  return variables;
}

std::vector<std::string> as_entries(const Variables& variables) {
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
  return entries;
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<fs::path> search_path(const char* name) {
  const std::string list = variable(name);
  std::vector<fs::path> folders;
  for (size_t begin = 0, end = 0; begin < list.size(); begin = end + 1) {
    end = std::min(list.find(':', begin), list.size());
    if (list[begin] == '/') folders.emplace_back(list.substr(begin, end - begin));
  }
  return folders;
}

std::optional<fs::path> find_program(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    return is_program(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  std::vector<fs::path> folders = search_path("PATH");
  if (folders.empty()) folders = {"/usr/local/bin", "/usr/bin", "/bin"};
  for (const fs::path& folder : folders) {
    if (is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

std::vector<std::string> clean_environment(const Command& command, const fs::path& home) {
  Variables variables = variables_of(command);
  variables.insert({
      {"PATH", "/usr/local/bin:/usr/bin:/bin"},
      {"LC_ALL", "C"},
      {"HOME", home},
      {"TMPDIR", home},
  });
  for (const fs::path& folder : inherited_library_folders()) {
    std::string& list = variables["LD_LIBRARY_PATH"];
    list += (list.empty() ? "" : ":") + folder.string();
  }
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    if (const char* value = std::getenv(name); command.gpu && value) variables.emplace(name, value);
  }
  return as_entries(variables);
}

std::vector<std::string> inherited_environment(const Command& command) {
  Variables variables = variables_of(command);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return as_entries(variables);
}

}  // namespace warpgrade::sandbox
