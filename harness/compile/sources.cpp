#include "compile/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "source/constants.h"
#include "source/libraries.h"
#include "source/mend.h"
#include "source/starter_functions.h"
#include "source/unset_uploads.h"

namespace warpgrade::compile {
namespace {

constexpr size_t kMostBytesToMend = size_t{4} << 20;
constexpr const char* kIdleLibrary = "<warpgrade_idle_library.h>";

bool is_safe_in_names(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_' || c == '-';
}

/// Ordinary names stay, for the sake of includes that are spelt by a macro.
std::string staged_name_for(const std::string& name, size_t index) {
  const std::vector<std::string_view> parts = split(name, '/');
  const bool ordinary = std::ranges::all_of(parts, [](std::string_view part) {
    return !part.empty() && part.size() < 200 && part[0] != '-' && part[0] != '.' &&
           std::ranges::all_of(part, is_safe_in_names);
  });
  return ordinary ? name : fmt::format("renamed+{}.txt", index);
}

std::vector<std::string> with_settings(std::vector<std::string> defines,
                                       const source::Settings& settings) {
  for (std::string& macro : defines) {
    const auto setting = settings.find(macro.substr(0, macro.find('=')));
    if (setting != settings.end()) macro = setting->first + "=" + setting->second;
  }
  return defines;
}

bool has_device_code(const File& file) {
  for (const char* word : {"__global__", "__device__", "__constant__", "__managed__"}) {
    if (file.words.contains(word)) return true;
  }
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (file.tokens.spell(i, {"<", "<", "<"}) && file.tokens[i - 1] != "operator") return true;
  }
  return false;
}

bool includes_wb(const File& file) {
  return std::ranges::any_of(file.includes, [](const Include& include) {
    return !source::wb_header_for(include.header).empty();
  });
}

bool includes_cpp_header(const File& file) {
  return std::ranges::any_of(file.includes, [](const Include& include) {
    return !include.header.empty() && !source::contains(include.header, ".");
  });
}

/// A header that asks which compiler reads it suits them all.
bool adapts_to_compiler(const File& file) {
  return file.words.contains("__CUDACC__") || file.words.contains("__NVCC__") ||
         file.words.contains("__cplusplus");
}

/// Some students copy the toolkit's headers into their project, to help an editor find them.
/// OpenGL's are there for Windows.
bool is_toolkit_header(const source::SourceFile& file) {
  if (!source::opengl_header_for(file.name).empty()) return true;
  return source::contains(file.bytes, "NVIDIA Corporation") &&
         source::is_known_header(source::file_name_of(file.name));
}

bool uses_library(const std::deque<File>& files, const source::Library& library) {
  return library.words.empty() || std::ranges::any_of(files, [&](const File& file) {
           return std::ranges::any_of(file.words, [&](std::string_view word) {
             return source::library_of_word(word) == &library;
           });
         });
}

}  // namespace

File::File(std::string name, std::string staged_name, std::string plain_text, bool supplied)
    : name(std::move(name)),
      staged_name(std::move(staged_name)),
      supplied(supplied),
      text(std::move(plain_text)),
      tokens(text.size() <= kMostBytesToMend ? std::string_view(text) : std::string_view()) {
  for (const source::Token& token : tokens) {
    if (token.kind == source::TokenKind::word) words.insert(token.text);
  }
}

std::vector<Include> File::all_includes() const {
  std::vector<Include> all = first_includes;
  all.insert(all.end(), includes.begin(), includes.end());
  return all;
}

Sources::Sources(const Request& request)
    : target_(request.target),
      has_listed_units_(!request.project.units.empty()),
      standard_(request.project.standard),
      defines_(request.project.defines),
      unread_includes_(request.project.unread_includes) {
  const source::Project& project = request.project;
  std::vector<source::SourceFile> all;
  for (const source::SourceFile& file : request.files) {
    if (!source::wb_header_for(file.name).empty()) {
      replaced_headers_ += source::plain_source(file.bytes);
    }
    const bool replaced = std::ranges::any_of(request.supplied, [&](const auto& supplied) {
      return source::replaces(supplied.name, file.name);
    });
    if (replaced || source::is_wb_library_file(file) || is_toolkit_header(file)) continue;
    all.push_back({fs::path(file.name).lexically_normal(), source::plain_source(file.bytes)});
  }
  source::take_starter_functions(project, all);
  const size_t own = all.size();
  for (const source::SourceFile& file : request.supplied) {
    all.push_back({source::below_root(project, file.name), source::plain_source(file.bytes)});
  }
  defines_.insert(defines_.end(), request.defines.begin(), request.defines.end());
  if (const auto unknown = source::unknown_setting(request.settings, all, project, defines_)) {
    throw Unsupported(*unknown);
  }
  defines_ = with_settings(std::move(defines_), request.settings);
  source::apply_settings(request.settings, all);

  std::map<std::string, File*> by_name;
  for (const auto& [name, text] : all) {
    File& file =
        files_.emplace_back(name, staged_name_for(name, files_.size()), text, files_.size() >= own);
    if (!by_name.emplace(name, &file).second) {
      throw UsageError(fmt::format("two files are named {}", name));
    }
  }
  for (const auto& [name, macros] : project.units) {
    const auto unit = by_name.find(source::below_root(project, name));
    if (unit == by_name.end()) continue;
    unit->second->is_listed = true;
    unit->second->defines = with_settings(macros, request.settings);
  }
  resolve_includes(files_, project);
  for (const source::SourceFile& file : project.starter) {
    starter_names_.push_back(std::string(source::kStarterFolder) + file.name);
  }
  std::vector<const source::Tokens*> tokens;
  for (const File& file : files_) {
    tokens.push_back(&file.tokens);
    for (const Include& include : file.all_includes()) {
      if (!include.header.empty()) headers_.insert(include.header);
    }
  }
  spaces_.emplace(tokens);
}

std::vector<Unit> Sources::units(const Workarounds& workarounds) const {
  std::set<size_t> included;
  for (size_t index = 0; index < files_.size(); ++index) {
    for (const Include& include : files_[index].includes) {
      if (include.file && *include.file != index) included.insert(*include.file);
    }
  }
  std::vector<Unit> units;
  for (size_t index = 0; index < files_.size(); ++index) {
    const File& file = files_[index];
    const bool stands_alone = !included.contains(index) && source::is_source_name(file.name);
    if (has_listed_units_ && !file.supplied ? !file.is_listed : !stands_alone) continue;
    Unit unit{index, language_of(index, workarounds)};
    std::set<size_t> seen;
    if (file.defines.empty() && file.first_includes.empty())
      read_leading_headers(index, seen, unit);
    units.push_back(std::move(unit));
  }
  return units;
}

std::vector<const File*> Sources::reached_from(size_t file) const {
  std::vector<const File*> reached{&files_[file]};
  std::set<size_t> seen{file};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const Include& include : reached[next]->all_includes()) {
      if (include.file && seen.insert(*include.file).second) {
        reached.push_back(&files_[*include.file]);
      }
    }
  }
  return reached;
}

Language Sources::language_of(size_t index, const Workarounds& workarounds) const {
  const File& file = files_[index];
  const std::string extension = to_lower(fs::path(file.name).extension().string());
  const auto reaches = [&](bool (*test)(const File&)) {
    return std::ranges::any_of(reached_from(index), [&](const File* other) {
      return test(*other) && (source::is_source_name(other->name) || !adapts_to_compiler(*other));
    });
  };
  const bool for_cuda = target_ == Target::cpu || target_ == Target::gpu;
  if (for_cuda && (extension == ".cu" || reaches(has_device_code) || reaches(includes_wb))) {
    return Language::cuda;
  }
  if (extension != ".c" || reaches(includes_wb) || reaches(includes_cpp_header)) {
    return Language::cpp;
  }
  if (!workarounds.c_as_cpp || file.supplied) return Language::c;
  return for_cuda ? Language::cuda : Language::cpp;
}

// Returns whether the whole file was read without meeting code or a macro that matters.
bool Sources::read_leading_headers(size_t index, std::set<size_t>& seen, Unit& unit) const {
  constexpr size_t kMostFiles = 50;
  if (!seen.insert(index).second) return true;
  const File& file = files_[index];
  const source::Tokens& tokens = file.tokens;
  if (seen.size() > kMostFiles || tokens.source().empty()) return false;
  const bool guarded = tokens.directive(0) == "ifndef" && tokens.directive(3) == "define" &&
                       tokens[2].text == tokens[5].text && tokens.directive_end(3) == 6 &&
                       !tokens[2].text.starts_with("__CUDA") && seen.size() > 1;
  int open_conditions = 0;
  auto include = file.includes.begin();
  for (size_t i = guarded ? 6 : 0; i < tokens.size(); i = tokens.directive_end(i)) {
    while (tokens.spell(i, {"using", "namespace", "std", ";"})) i += 4;
    if (!tokens[i].opens_directive) return i == tokens.size();
    const std::string_view directive = tokens.directive(i);
    if (directive.starts_with("if")) ++open_conditions;
    if (directive == "endif") open_conditions = std::max(0, open_conditions - 1);
    if (directive == "pragma" && tokens[i + 2] == "pack") return false;
    if (source::is_one_of(directive, {"define", "undef"}) &&
        source::may_configure_headers(tokens[i + 2].text)) {
      return false;
    }
    if (directive != "include") continue;
    if (include == file.includes.end() || include->token != i + 2) return false;
    if (include->file) {
      if (open_conditions > 0 || !read_leading_headers(*include->file, seen, unit)) return false;
    } else if (open_conditions == 0) {
      unit.leading_headers.insert(include->header);
    }
    ++include;
  }
  return true;
}

bool Sources::mentions(std::string_view word) const {
  return std::ranges::any_of(files_, [&](const File& file) { return file.words.contains(word); });
}

bool Sources::defines(std::string_view name) const {
  return std::ranges::any_of(files_, [&](const File& file) {
    if (!file.words.contains(name)) return false;
    const source::Tokens& tokens = file.tokens;
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].opens_directive && tokens.spell(i + 1, {"define", name})) return true;
    }
    return std::ranges::any_of(source::functions_in(tokens), [&](const source::Function& function) {
      return function.has_body && source::is_named(function.name, name);
    });
  });
}

SourceLine Sources::line_at(const Place& place) const {
  const auto file = std::ranges::find(files_, place.file, &File::name);
  if (file == files_.end()) return {};
  const source::Tokens& tokens = file->tokens;
  SourceLine line{.file = &*file};
  line.first = std::ranges::find(tokens, place.line, &source::Token::line) - tokens.begin();
  for (line.end = line.first; line.end < tokens.size() && tokens[line.end].line == place.line;
       ++line.end) {
    const size_t offset = tokens[line.end].text.data() - file->text.data();
    const size_t column = offset - file->text.rfind('\n', offset);
    if (std::cmp_equal(column, place.column)) line.at = line.end;
  }
  return line;
}

const source::Token& SourceLine::refused() const {
  static const source::Token none;
  return at ? file->tokens[*at] : none;
}

bool SourceLine::has(bool (*test)(std::string_view)) const {
  for (size_t i = first; i < end; ++i) {
    if (test(file->tokens[i].text)) return true;
  }
  return false;
}

bool SourceLine::spells(std::initializer_list<std::string_view> texts) const {
  for (size_t i = first; i < end; ++i) {
    if (file->tokens.spell(i, texts)) return true;
  }
  return false;
}

bool Sources::was_left_unread(const std::string& header) const {
  return std::ranges::any_of(unread_includes_, [&](const std::string& written) {
    return fs::path(written).lexically_normal() == header;
  });
}

void Sources::mend_refused(const File& file, size_t at, source::Edits& edits) const {
  const bool on_device = spaces_->is_in_device_code(file.tokens, at);
  source::mend_refused(file.tokens, at, on_device, edits);
}

bool Sources::replaced_header_mentions(std::string_view word) const {
  return std::ranges::any_of(source::Tokens(replaced_headers_),
                             [&](const source::Token& token) { return token == word; });
}

std::string Sources::standard(const Workarounds& workarounds) const {
  if (target_ == Target::trusted) return "c++20";
  if (workarounds.cpp14) return "c++14";
  if (standard_ >= 20) return "c++20";
  for (const char* header : {"bit", "compare", "concepts", "format", "numbers", "ranges", "span"}) {
    if (headers_.contains(header)) return "c++20";
  }
  return mentions("consteval") || mentions("constinit") ? "c++20" : "c++17";
}

std::string Sources::include_operand(const File& file, const Include& include,
                                     Target target) const {
  if (include.file) {
    const fs::path folder = ("./" / fs::path(file.staged_name)).parent_path();
    const fs::path other = "./" / fs::path(files_[*include.file].staged_name);
    return fmt::format("\"{}\"", other.lexically_relative(folder).string());
  }
  if (include.header.empty()) return "<stddef.h>";
  if (target == Target::cpu && !source::opengl_header_for(include.header).empty())
    return include.header == "GL/glew.h" ? "<GL/glew.h>" : "<GL/gl.h>";
  const source::Library* library = source::library_of_header(include.header);
  if (target == Target::cpu && (library == nullptr || library->from_nvidia)) {
    const bool is_ours = source::is_known_header(include.header);
    // Course templates include libraries that most students never call. Thrust and CUB would cost
    // them seconds.
    const bool may_be_idle =
        library != nullptr && (!is_ours || source::is_one_of(library->name, {"Thrust", "CUB"}));
    if (may_be_idle && !uses_library(files_, *library)) return kIdleLibrary;
    // One that we lack must not be found, even where a toolkit has put it among the system's.
    if (!is_ours && (library != nullptr || !source::missing_cuda_feature(include.header).empty())) {
      return fmt::format("<{}{}>", kWithheldFolder, include.header);
    }
  }
  const std::string_view written = file.tokens[include.token].text;
  const bool unchanged =
      include.token > 0 && written.substr(1, written.size() - 2) == include.header;
  return unchanged ? std::string(written) : fmt::format("<{}>", include.header);
}

source::Edits Sources::edits_for(const File& file, Target target,
                                 const Workarounds& workarounds) const {
  source::Edits edits(file.text);
  for (const Include& include : file.includes) {
    edits.replace(file.tokens[include.token].text, workarounds.lacks.contains(include.header)
                                                       ? kIdleLibrary
                                                       : include_operand(file, include, target));
  }
  // Of two edits in one place, the first counts.
  if (!workarounds.lacks.empty())
    source::set_aside(workarounds.lacks, file.tokens, *spaces_, edits);
  if (workarounds.without_launches) source::remove_launches(file.tokens, edits);
  for (const auto& [owner, at] : workarounds.refused) {
    if (owner == &file && !workarounds.lacks.contains(file.tokens[at].text))
      mend_refused(file, at, edits);
  }
  if (target == Target::cpu) spaces_->mend(file.tokens, workarounds.guessed_spaces, edits);
  if (workarounds.without_unrolling) source::remove_unrolling(file.tokens, edits);
  if (workarounds.only_used_code) spaces_->defer_errors(file.tokens, edits);
  source::mend_dialect(file.tokens, edits);
  // A copy of the library under another name is the program's own business.
  if (std::ranges::any_of(files_, includes_wb)) source::mend_wb_calls(file.tokens, edits);
  if (target == Target::gpu) source::rename_maskless_warp_calls(file.tokens, edits);
  if (target == Target::opencl) source::accept_any_opencl_device(file.tokens, edits);
  if (workarounds.using_std) source::open_std_after_wb(file.tokens, edits);
  if (workarounds.mend_jumps) source::mend_jumps(file.tokens, edits);
  if (target == Target::cpu) source::mark_unset_uploads(file.tokens, edits);
  // A student who tried their function with a main of their own may have left it in.
  const auto is_driver = [](const File& other) {
    return other.supplied && source::find_main(other.tokens);
  };
  if (const auto main = source::find_main(file.tokens);
      main && !file.supplied && std::ranges::any_of(files_, is_driver)) {
    edits.replace(file.tokens[*main].text,
                  fmt::format("main_of_file_{}", std::hash<std::string>()(file.name)));
  }
  return edits;
}

void Sources::restore_column(Place& place, Target target, const Workarounds& workarounds) const {
  const SourceLine line = line_at(place);
  if (line.first == line.end || place.column == 0) return;
  place.column = edits_for(*line.file, target, workarounds)
                     .column_in_source(line.file->tokens[line.first], place.column);
}

std::string Sources::staged_text(const File& file, Target target,
                                 const Workarounds& workarounds) const {
  std::string text = workarounds.refused.empty() ? "" : "#include <warpgrade_mends.h>\n";
  if (!workarounds.lacks.empty()) text += "#include <warpgrade_lacks.h>\n";
  for (const std::string_view macro : file.defines) {
    const size_t equals = std::min(macro.find('='), macro.size());
    text += fmt::format("#define {} {}\n", macro.substr(0, equals),
                        equals < macro.size() ? macro.substr(equals + 1) : "1");
  }
  const std::string name = target == Target::gpu ? name_for_nvcc(file.name) : file.name;
  for (const Include& include : file.first_includes) {
    text += source::line_directive(1, name);
    text += fmt::format("#include {}\n", include_operand(file, include, target));
  }
  return text + source::line_directive(1, name) + edits_for(file, target, workarounds).applied();
}

std::string name_for_nvcc(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; }, '_');
  return plain;
}

}  // namespace warpgrade::compile
