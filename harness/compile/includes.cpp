#include <algorithm>
#include <map>

#include "base/installation.h"
#include "base/text.h"
#include "compile/sources.h"
#include "source/libraries.h"

namespace warpgrade::compile {
namespace {

/// The length of the ending that two paths share, ignoring case.
size_t common_ending(std::string_view left, std::string_view right) {
  const std::string a = "/" + to_lower(left);
  const std::string b = "/" + to_lower(right);
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

class IncludeResolver {
 public:
  IncludeResolver(const std::deque<File>& files, const source::Project& project)
      : files_(files), project_(project) {
    for (size_t i = 0; i < files.size(); ++i) {
      by_file_name_[to_lower(source::file_name_of(files[i].name))].push_back(i);
    }
  }

  Include resolve(size_t includer, size_t token) const {
    const std::string_view written = files_[includer].tokens[token].text;
    std::string path(trim(written.substr(1, written.size() - 2)));
    std::ranges::replace(path, '\\', '/');
    path = fs::path(path).lexically_normal().string();
    if (const std::string_view wb = source::wb_header_for(path); !wb.empty()) {
      return {token, std::nullopt, std::string(wb)};
    }
    if (std::string gl = source::opengl_header_for(path); !gl.empty())
      return {token, std::nullopt, std::move(gl)};
    if (const auto file = find_file(includer, path, written.starts_with('<'))) return {token, file};
    return {token, std::nullopt, outside_header(path)};
  }

  /// `name` starts at the project's root.
  Include resolve_first(const std::string& name) const {
    if (const std::string_view wb = source::wb_header_for(name); !wb.empty())
      return {.header = std::string(wb)};
    const auto file = std::ranges::find(files_, source::below_root(project_, name), &File::name);
    if (file == files_.end()) return {.header = outside_header(name)};
    return {.file = file - files_.begin()};
  }

 private:
  std::optional<size_t> find_file(size_t includer, const std::string& path, bool angled) const {
    const auto namesakes = by_file_name_.find(to_lower(source::file_name_of(path)));
    if (namesakes == by_file_name_.end()) return std::nullopt;
    const std::string beside =
        (fs::path(files_[includer].name).parent_path() / path).lexically_normal().string();
    std::vector<std::string> searched;
    if (!angled) searched.push_back(beside);
    for (const std::string& folder : project_.include_folders) {
      searched.push_back(source::below_root(project_, (fs::path(folder) / path).string()));
    }
    if (!source::is_known_header(path)) searched.push_back(source::below_root(project_, path));
    for (const std::string& name : searched) {
      for (const size_t index : namesakes->second) {
        if (files_[index].name == name && (index != includer || !angled)) return index;
      }
    }
    const bool is_outside_name =
        source::is_known_header(path) || source::library_of_header(path) != nullptr;
    std::optional<size_t> best;
    std::tuple<bool, size_t, bool> best_rank;
    for (const size_t index : namesakes->second) {
      const std::string& name = files_[index].name;
      const size_t ending = common_ending(name, path);
      // <time.h> is not the student's Time.h, nor is <sys/timer.h> their timer.h.
      if (index == includer || source::is_known_header(path)) continue;
      if ((angled || is_outside_name) && ending <= path.size()) continue;
      const std::tuple rank(to_lower(name) == to_lower(beside), ending, name == path);
      if (!best || rank > best_rank) std::tie(best, best_rank) = std::pair(index, rank);
    }
    return best;
  }

  static std::string outside_header(const std::string& path) {
    std::string lower = to_lower(path);
    std::string name(source::file_name_of(lower));
    // Visual Studio's own precompiled headers are rarely handed in.
    if (source::is_one_of(name, {"stdafx.h", "pch.h"})) return "tchar.h";
    if (source::is_one_of(name, {"targetver.h", "sdkddkver.h"})) return {};
    // Editors add these inner headers when they complete a name.
    if (name.starts_with("corecrt_math")) return "math.h";
    if (source::is_one_of(lower, {"crt/host_config.h", "crt/host_defines.h"}))
      return "cuda_runtime.h";
    if (source::is_known_header(lower)) return lower;
    // A Makefile finds these by a path into the samples, which lie elsewhere on each machine.
    if (name.starts_with("helper_") && fs::exists(share_dir() / "compat/samples" / name))
      return name;
    const bool on_windows_drive = path.size() > 2 && path[1] == ':';
    if (on_windows_drive && source::is_known_header(name)) return name;
    if (lower.starts_with("opencl/") || lower.starts_with("cl/")) return "CL/" + name;
    return path;
  }

  const std::deque<File>& files_;
  const source::Project& project_;
  std::map<std::string, std::vector<size_t>> by_file_name_;
};

}  // namespace

void resolve_includes(std::deque<File>& files, const source::Project& project) {
  const IncludeResolver resolver(files, project);
  for (size_t index = 0; index < files.size(); ++index) {
    File& file = files[index];
    for (size_t token = 0; token < file.tokens.size(); ++token) {
      if (file.tokens[token].kind == source::TokenKind::header_name) {
        file.includes.push_back(resolver.resolve(index, token));
      }
    }
    for (const auto& [unit, headers] : project.first_includes) {
      if (source::below_root(project, unit) != file.name) continue;
      for (const std::string& header : headers)
        file.first_includes.push_back(resolver.resolve_first(header));
    }
  }
}

}  // namespace warpgrade::compile
