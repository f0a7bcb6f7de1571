// Whose fault is a compiler's error? It is ours when the program asks for something real that we
// lack, and the student's otherwise.

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/staged_build.h"
#include "source/braces.h"
#include "source/libraries.h"

namespace warpgrade::compile {
namespace {

using Stage = Diagnostic::Stage;

constexpr const char* kUseGpuHint = "Grade it with --backend gpu, on a machine with an NVIDIA GPU.";

/// One error, with the source that it points at.
/// What we lack, and so is no fault of the student's.
struct Shortfall {
  std::string message;
  bool real_gpu_has_it = false;
};

class Blame {
 public:
  Blame(const Diagnostic& error, const Sources& sources, Target target)
      : error_(error),
        sources_(sources),
        target_(target),
        line_(sources.line_at(error.finding.place)) {}

  std::optional<Shortfall> lack() const {
    if (const Include* include = include_on_line()) return lack_behind_include(*include);
    if (auto lack = lack_of_name()) return lack;
    if (is_dynamic_parallelism()) {
      return Shortfall{
          "the virtual GPU lacks this form of dynamic parallelism (CUDA calls and launches "
          "inside a kernel)",
          true};
    }
    if (!only_clang_refuses()) return std::nullopt;
    return Shortfall{
        "nvcc can accept this, but the compiler used here does not: " + error_.finding.message,
        true};
  }

  void add_lacks(source::Lacks& lacks) const {
    const std::string& name = error_.name;
    if (const Include* include = include_on_line()) {
      if (error_.outside_file.empty()) add_lacked_header(include->header, lacks);
    } else if (const std::string_view feature = feature_of_name(); !feature.empty()) {
      lacks.emplace(name, source::Lack{name, std::string(feature)});
    } else if (is_dynamic_parallelism()) {
      const std::string word(
          sources_.spaces().is_kernel(line_.refused().text) ? line_.refused().text : name);
      lacks.emplace(word, source::Lack{word, "this form of dynamic parallelism", true});
    }
  }

  std::string hint() const {
    if (include_on_line() != nullptr && error_.outside_file.empty()) {
      return "Check the name, and that the file was handed in.";
    }
    if (error_.name == ";") return "A semicolon is missing here, or at the end of the line before.";
    if (sources_.spaces().is_kernel(error_.name) && !has_launch()) {
      return "Launch a kernel as name<<<blocks, threads>>>(arguments).";
    }
    if (names_space("__host__") && is_on_device()) {
      return "A kernel can use only functions and variables that are marked __device__.";
    }
    const source::Token& token = line_.refused();
    if (token.kind == source::TokenKind::word && token == error_.name &&
        !sources_.defines(error_.name)) {
      return "Check the spelling, and that it is declared before this line.";
    }
    return "Fix the first error first: later ones often follow from it.";
  }

 private:
  const Include* include_on_line() const {
    if (line_.file == nullptr) return nullptr;
    const auto found = std::ranges::find_if(line_.file->includes, [&](const Include& include) {
      return include.token >= line_.first && include.token < line_.end;
    });
    return found == line_.file->includes.end() || found->file ? nullptr : &*found;
  }

  std::optional<Shortfall> lack_behind_include(const Include& include) const {
    const std::string& header = include.header;
    if (!error_.outside_file.empty()) {
      if (!error_.concerns_cuda || target_ != Target::cpu) return std::nullopt;
      return Shortfall{fmt::format("the virtual GPU's <{}> does not compile here: {}", header,
                                   error_.finding.message),
                       true};
    }
    if (sources_.was_left_unread(header)) {
      return Shortfall{
          fmt::format("{} lies outside what was given to grade: name it too, or a folder that "
                      "holds it",
                      header)};
    }
    const source::Library* library = source::library_of_header(header);
    const std::string_view feature =
        library != nullptr ? library->name : source::missing_cuda_feature(header);
    if (feature.empty()) return std::nullopt;
    const bool on_real_gpus =
        target_ == Target::cpu && (library == nullptr || library->from_nvidia);
    return Shortfall{
        fmt::format("{} <{}> ({})", on_real_gpus ? "the virtual GPU lacks" : "this machine lacks",
                    header, feature),
        on_real_gpus};
  }

  void add_lacked_header(const std::string& header, source::Lacks& lacks) const {
    const source::Library* library = source::library_of_header(header);
    const std::string feature(library != nullptr ? library->name
                                                 : source::missing_cuda_feature(header));
    if (feature.empty() || (library != nullptr && !library->from_nvidia)) return;
    lacks.emplace(header, source::Lack{header, feature});
    if (library == nullptr) return;
    for (const File& file : sources_.files()) {
      for (const std::string_view word : file.words) {
        if (source::library_of_word(word) == library && !sources_.defines(word))
          lacks.emplace(word, source::Lack{std::string(word), feature});
      }
    }
  }

  /// Anyone may call a variable `texture`. CUDA's is a template, a namespace or a function.
  bool is_used_as_cuda_uses(const std::string& name) const {
    if (!std::ranges::all_of(name, [](char c) { return c >= 'a' && c <= 'z'; })) return true;
    for (size_t i = line_.first; i < line_.end; ++i) {
      const source::Tokens& tokens = line_.file->tokens;
      if (tokens[i] != name) continue;
      return tokens[i - 1] == "namespace" || tokens.spell(i - 2, {":", ":"}) ||
             tokens.spell(i + 1, {":", ":"}) || source::is_one_of(tokens[i + 1].text, {"(", "<"});
    }
    return true;
  }

  std::optional<Shortfall> lack_of_name() const {
    const std::string& name = error_.name;
    if (name.empty() || sources_.defines(name)) return std::nullopt;
    const bool is_wb_name = name.starts_with("wb") || name.starts_with("gpuTK");
    if (is_wb_name && !error_.concerns_cuda && sources_.replaced_header_mentions(name)) {
      return Shortfall{
          fmt::format("'{}' is an addition to this course's wb.h, which Warpgrade's lacks", name)};
    }
    const source::Library* library = source::library_of_word(name);
    if (includes(library) && error_.stage == Stage::linking) {
      return Shortfall{fmt::format("this machine cannot link '{}' ({})", name, library->name)};
    }
    const std::string_view feature = feature_of_name();
    if (feature.empty()) return std::nullopt;
    return Shortfall{fmt::format("the virtual GPU lacks '{}' ({})", name, feature), true};
  }

  std::string_view feature_of_name() const {
    const std::string& name = error_.name;
    if (target_ != Target::cpu || sources_.defines(name) || !is_used_as_cuda_uses(name)) return {};
    return is_opengl_name() ? "OpenGL" : source::missing_cuda_feature(name);
  }

  /// The virtual GPU has only a part of it. Its types are spelt like `GLsync`.
  bool is_opengl_name() const {
    const source::Library* opengl = source::library_of_header("GL/gl.h");
    return includes(opengl) &&
           (source::library_of_word(error_.name) == opengl || error_.name.starts_with("GL"));
  }

  bool includes(const source::Library* library) const {
    return library != nullptr &&
           std::ranges::any_of(sources_.headers(), [&](const std::string& header) {
             return source::library_of_header(header) == library;
           });
  }

  bool names_space(std::string_view space) const {
    return source::contains(error_.finding.message, space);
  }

  bool is_on_device() const {
    return line_.file != nullptr && line_.first < line_.end &&
           sources_.spaces().is_in_device_code(line_.file->tokens,
                                               line_.at.value_or(line_.end - 1));
  }

  bool has_launch() const { return line_.spells({"<", "<", "<"}); }

  bool is_dynamic_parallelism() const {
    const bool is_runtime_call =
        error_.name.starts_with("cuda") || error_.name.starts_with("__cuda");
    return target_ == Target::cpu && error_.concerns_cuda && is_on_device() &&
           (has_launch() || (is_runtime_call && !sources_.defines(error_.name)));
  }

  /// Either side may ask for the type of what the other's function returns.
  bool is_never_evaluated() const {
    for (size_t i = line_.first; line_.at && i < *line_.at; ++i) {
      const source::Tokens& tokens = line_.file->tokens;
      if (source::is_one_of(tokens[i].text, {"decltype", "sizeof"}) && tokens[i + 1] == "(" &&
          tokens.partner(i + 1) > *line_.at) {
        return true;
      }
    }
    return false;
  }

  /// What nvcc is known to accept, at least on Windows, and no mend has cured.
  bool only_clang_refuses() const {
    // nvcc skips a shared variable's constructor, but refuses an initialiser too.
    if (names_space("__shared__") && !names_space("__host__")) return !line_.spells({"="});
    // Host code may take a device function's address, though it cannot call it.
    if (error_.concerns_cuda && line_.at && line_.refused() == error_.name && !is_on_device() &&
        sources_.defines(error_.name) && names_space("__device__") &&
        source::is_one_of(line_.file->tokens[*line_.at + 1].text, {",", ")", ";"})) {
      return true;
    }
    if (error_.concerns_cuda && sources_.defines(error_.name) && is_never_evaluated()) return true;
    const bool is_jump = line_.refused() == "goto" ||
                         (target_ != Target::cpu && line_.spells({"goto"})) ||
                         (target_ != Target::cpu && sources_.mentions("goto") &&
                          line_.refused().kind == source::TokenKind::word &&
                          line_.end == line_.first + 2 && line_.spells({":"}));
    // nvcc only warns when a function for both sides calls one for the host.
    return (is_jump && error_.stage == Stage::meaning) || names_space("__host__ __device__");
  }

  const Diagnostic& error_;
  const Sources& sources_;
  Target target_;
  SourceLine line_;
};

/// One brace that is missing gives errors on every later line, and none on its own.
std::optional<Finding> unpaired_brace(const std::vector<Diagnostic>& errors,
                                      const Sources& sources) {
  const auto is_syntax = [](const Diagnostic& error) { return error.stage == Stage::syntax; };
  const Place& first = errors.front().finding.place;
  const File* file = sources.line_at(first).file;
  if (file == nullptr || std::ranges::none_of(errors, is_syntax)) return std::nullopt;
  const std::optional<size_t> brace = source::find_unpaired_brace(file->tokens);
  if (!brace || file->tokens[*brace].line > first.line) return std::nullopt;
  const bool opens = file->tokens[*brace] == "{";
  return Finding{
      .kind = Kind::compile_error,
      .place = {file->name, file->tokens[*brace].line},
      .message = opens ? "this brace is never closed: a '}' is missing after it"
                       : "this '}' has no opening brace",
      .hint = "The place is guessed from the indentation.",
      .related = {{first, "the compiler noticed here: " + errors.front().finding.message}}};
}

}  // namespace

source::Lacks lacks_behind(const std::vector<Diagnostic>& errors, const Sources& sources,
                           source::Lacks known) {
  for (const Diagnostic& error : errors) Blame(error, sources, Target::cpu).add_lacks(known);
  std::vector<const source::Tokens*> files;
  for (const File& file : sources.files()) files.push_back(&file.tokens);
  return source::with_dependants(std::move(known), files);
}

std::vector<Finding> assign_blame(const std::vector<Diagnostic>& errors, const Sources& sources,
                                  Target target) {
  std::vector<Finding> ours;
  std::vector<Finding> students;
  std::vector<Finding> others;
  for (const Diagnostic& error : errors) {
    const Blame blame(error, sources, target);
    if (auto lack = blame.lack()) {
      if (std::ranges::count(ours, lack->message, &Finding::message) > 0) continue;
      ours.push_back({.kind = Kind::unsupported,
                      .place = error.finding.place,
                      .message = std::move(lack->message),
                      .hint = lack->real_gpu_has_it && target == Target::cpu ? kUseGpuHint : ""});
    } else if (error.finding.kind == Kind::compile_error) {
      students.push_back(error.finding);
      if (students.back().hint.empty()) students.back().hint = blame.hint();
    } else {
      others.push_back(error.finding);
    }
  }
  if (!ours.empty()) return ours;
  // An error with no line of the student's is most likely an echo of one that has a line.
  if (students.empty()) return others;
  if (auto brace = unpaired_brace(errors, sources)) return {std::move(*brace)};
  return students;
}

}  // namespace warpgrade::compile
