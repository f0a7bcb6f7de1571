#include "intake/names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/text.h"
#include "source/file.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

using source::is_one_of;

std::string map_unicode(const std::string& text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &mapped, static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  if (length < 0) return text;
  std::string result(reinterpret_cast<const char*>(mapped), length);
  std::free(mapped);
  return result;
}

bool is_debris_part(std::string_view part) {
  const std::string name = to_lower(part);
  const bool from_editor = name.ends_with('~') || (name.starts_with('#') && name.ends_with('#'));
  const bool from_nvcc = name.starts_with("tmpxft_") || name.find(".cudafe") != std::string::npos ||
                         name.ends_with(".fatbin.c") || name.ends_with(".reg.c");
  return name.starts_with('.') || from_editor || from_nvcc ||
         is_one_of(name, {"__macosx", "__pycache__", "cmakefiles", "node_modules", "thumbs.db",
                          "desktop.ini"});
}

/// What Canvas adds to a name in place of a counter, from its eighth upload on.
constexpr std::string_view kUuidShape = "-00000000-0000-0000-0000-000000000000";

bool ends_in_uuid(std::string_view stem) {
  return stem.size() > kUuidShape.size() &&
         std::ranges::equal(stem.substr(stem.size() - kUuidShape.size()), kUuidShape,
                            [](unsigned char c, char shape) {
                              return shape == '-' ? c == '-' : std::isxdigit(c) != 0;
                            });
}

size_t whole_extension_size(std::string_view path) {
  return file_name(path).size() - stem_of(path).size();
}

std::vector<std::string> folder_keys(std::string_view path) {
  std::vector<std::string> keys;
  for (const std::string_view part : split(folder_of(path), '/')) {
    std::string key;
    for (const std::string& word : name_words(part)) key += word;
    keys.push_back(key);
  }
  return keys;
}

}  // namespace

std::string decode_name(std::string_view bytes) {
  if (is_utf8(bytes)) return map_unicode(to_utf8(bytes), 0);
  std::string escaped;
  for (const unsigned char c : bytes)
    escaped += c < 0x80 ? std::string(1, c) : fmt::format("%{:02X}", c);
  return escaped;
}

bool has_escaped_bytes(std::string_view name) {
  for (size_t at = 0; (at = name.find('%', at)) != std::string_view::npos; ++at) {
    if (name.find_first_of("89ABCDEF", at) == at + 1) return true;
  }
  return false;
}

std::string plain_form(std::string_view text) {
  return map_unicode(std::string(text), UTF8PROC_COMPAT);
}

std::vector<std::string> name_words(std::string_view name) {
  std::string plain =
      map_unicode(to_utf8(name), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
  std::ranges::replace_if(plain, [](unsigned char c) { return std::ispunct(c) != 0; }, ' ');
  const std::vector<std::string_view> words = split_words(plain);
  return {words.begin(), words.end()};
}

CleanPath clean_path(std::string_view bytes) {
  std::string slashed(bytes);
  std::ranges::replace(slashed, '\\', '/');
  if (slashed.starts_with('/') || slashed.find(":/") == 1) return {.escapes = true};
  CleanPath clean;
  for (const std::string_view raw : split(slashed, '/')) {
    // Decoding can drop a byte-order mark, so it comes before the checks.
    const std::string part = decode_name(raw);
    if (part == ".." || part.find('/') != std::string::npos) return {clean.path, true};
    if (!part.empty() && part != ".") clean.path = join_path(clean.path, part);
  }
  return clean;
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : path.substr(0, slash);
}

std::string join_path(std::string_view folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.empty() || name.empty() ? "" : "/", name);
}

std::string extension_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : to_lower(name.substr(dot));
}

std::string_view stem_of(std::string_view path) {
  std::string_view name = file_name(path);
  name.remove_suffix(extension_of(name).size());
  if (extension_of(name) == ".tar") name.remove_suffix(4);
  return name;
}

std::string without_counter(std::string_view name) {
  const std::string_view extension = name.substr(name.size() - whole_extension_size(name));
  std::string_view stem = name.substr(0, name.size() - extension.size());
  if (ends_in_uuid(stem))
    return fmt::format("{}{}", stem.substr(0, stem.size() - kUuidShape.size()), extension);
  const bool bracketed = stem.ends_with(')');
  if (bracketed) stem.remove_suffix(1);
  const size_t mark = stem.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark + 1 == stem.size() ||
      stem[mark] != (bracketed ? '(' : '-')) {
    return std::string(name);
  }
  return fmt::format("{}{}", trim(stem.substr(0, mark)), extension);
}

Role role_of(std::string_view path) {
  if (source::is_source_name(path)) return Role::source;
  const std::string extension = extension_of(path);
  if (is_one_of(extension,
                {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".ipp", ".tpp", ".def"})) {
    return Role::header;
  }
  if (is_one_of(extension, {".cl", ".ocl", ".clh"})) return Role::kernels;
  if (is_one_of(extension, {"", ".txt", ".cuda"})) return Role::text;
  if (is_one_of(extension, {".ipynb", ".html", ".htm", ".rtf", ".pdf", ".docx", ".doc", ".odt"})) {
    return Role::document;
  }
  if (is_one_of(extension, {".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz",
                            ".txz", ".zst"})) {
    return Role::archive;
  }
  return Role::other;
}

bool is_debris(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), is_debris_part);
}

bool in_build_folder(std::string_view path) {
  return std::ranges::any_of(folder_keys(path), [](const std::string& key) {
    return key == "build" || key == "debug" || key == "release" || key.starts_with("cmakebuild");
  });
}

bool in_lab_folder(std::string_view path, const std::vector<std::string>& lab_names,
                   bool this_lab) {
  for (const std::string& lab : lab_names) {
    const std::string own = folder_keys(lab + "/").front();
    const size_t letters = own.find_last_not_of("0123456789") + 1;
    for (const std::string& key : folder_keys(path)) {
      const bool sibling = letters < own.size() && key.size() > letters && key != own &&
                           key.starts_with(own.substr(0, letters)) &&
                           key.find_first_not_of("0123456789", letters) == std::string::npos;
      if (this_lab ? key == own : sibling) return true;
    }
  }
  return false;
}

std::string list_names(const std::vector<std::string>& names, size_t most) {
  if (names.size() < 2) return names.empty() ? "" : names.front();
  if (names.size() <= most) {
    return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
  }
  return fmt::format("{} and {} more", fmt::join(names.begin(), names.begin() + most, ", "),
                     names.size() - most);
}

}  // namespace warpgrade::intake
