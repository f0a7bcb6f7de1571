#include "compile/workarounds.h"

#include <algorithm>

#include "source/functions.h"
#include "source/libraries.h"
#include "source/mend.h"

namespace warpgrade::compile {
namespace {

/// Added to namespace std by C++17, and common as students' own names.
bool is_new_in_cpp17(std::string_view name) {
  return source::is_one_of(
      name, {"size", "data", "empty", "byte", "gcd", "lcm", "clamp", "sample", "reduce", "apply",
             "any", "optional", "variant", "beta", "launder", "invoke", "exclusive_scan",
             "inclusive_scan", "transform_reduce"});
}

bool is_in_template(const SourceLine& line) {
  if (line.file == nullptr || !line.file->words.contains("template")) return false;
  // A member of a class template does not say so itself.
  return std::ranges::any_of(
      source::functions_in(line.file->tokens), [&](const source::Function& f) {
        return f.first <= line.first && line.first <= f.last &&
               (line.file->tokens[f.first] == "template" || source::contains(f.name, "::"));
      });
}

/// An error within a macro points at the macro's use, and a note at the token itself.
void add_refused_tokens(const Finding& error, const Sources& sources, Workarounds& workarounds) {
  std::vector<Place> places{error.place};
  for (const Related& note : error.related) places.push_back(note.place);
  for (const Place& place : places) {
    const SourceLine line = sources.line_at(place);
    if (!line.at || (place != error.place && !line.refused().in_directive)) continue;
    source::Edits edits(line.file->text);
    sources.mend_refused(*line.file, *line.at, edits);
    if (!edits.empty()) workarounds.refused.emplace(line.file, *line.at);
  }
}

}  // namespace

std::vector<Workarounds> next_workarounds(const Workarounds& tried,
                                          const std::vector<Diagnostic>& errors,
                                          const Sources& sources, Target target) {
  std::vector<Workarounds> next;
  const auto propose = [&](bool Workarounds::* flag, const auto& suggests) {
    const auto is_sign = [&](const Diagnostic& error) {
      return error.finding.kind == Kind::compile_error &&
             suggests(error, sources.line_at(error.finding.place));
    };
    if (!(tried.*flag) && std::ranges::any_of(errors, is_sign))
      next.emplace_back(tried).*flag = true;
  };
  propose(&Workarounds::microsoft_c, [](const Diagnostic& error, const SourceLine& line) {
    return source::is_microsoft_name(error.name) || line.has(source::is_microsoft_name);
  });
  if (target == Target::cpu) {
    Workarounds mended = tried;
    for (const Diagnostic& error : errors) add_refused_tokens(error.finding, sources, mended);
    if (mended != tried) next.push_back(std::move(mended));
    propose(&Workarounds::guessed_spaces,
            [&](const Diagnostic&, const SourceLine&) { return sources.spaces().has_guesses(); });
    propose(&Workarounds::without_unrolling, [](const Diagnostic& error, const SourceLine&) {
      return error.name.starts_with("#pragma") && source::contains(error.name, "unroll");
    });
    propose(&Workarounds::only_used_code, [&](const Diagnostic& error, const SourceLine& line) {
      if (!error.concerns_cuda || line.file == nullptr) return false;
      source::Edits edits(line.file->text);
      sources.spaces().defer_errors(line.file->tokens, edits);
      return !edits.empty();
    });
    propose(&Workarounds::late_templates,
            [](const Diagnostic&, const SourceLine& line) { return is_in_template(line); });
  }
  propose(&Workarounds::using_std, [&](const Diagnostic& error, const SourceLine&) {
    return sources.headers().contains("wb.h") &&
           source::contains(error.finding.message, "std::" + error.name);
  });
  propose(&Workarounds::mend_jumps, [](const Diagnostic& error, const SourceLine& line) {
    return error.stage == Diagnostic::Stage::meaning && line.file != nullptr &&
           line.file->words.contains("goto");
  });
  propose(&Workarounds::cpp14, [&](const Diagnostic& error, const SourceLine&) {
    return is_new_in_cpp17(error.name) && sources.mentions("namespace");
  });
  propose(&Workarounds::c_as_cpp, [&](const Diagnostic&, const SourceLine&) {
    return std::ranges::any_of(sources.units(tried), [&](const Unit& unit) {
      return unit.language == Language::c && !sources.files()[unit.file].supplied;
    });
  });
  if (target == Target::cpu) {
    source::Lacks lacks = lacks_behind(errors, sources, tried.lacks);
    if (lacks != tried.lacks) next.emplace_back(tried).lacks = std::move(lacks);
  }
  return next;
}

bool shortens_scopes(const Workarounds& tried, const Workarounds& next) {
  return tried.mend_jumps != next.mend_jumps ||
         std::ranges::any_of(next.refused, [&](const auto& token) {
           return !tried.refused.contains(token) &&
                  source::is_one_of(token.first->tokens[token.second].text, {"case", "default"});
         });
}

bool host_compiler_disagrees(const Diagnostic& error, const Request& request,
                             const Sources& sources, Workarounds workarounds,
                             const BuildCache& cache) {
  const SourceLine line = sources.line_at(error.finding.place);
  const bool is_cuda_line =
      line.spells({"<", "<", "<"}) || line.spells({">", ">", ">"}) ||
      sources.spaces().is_kernel(error.name) ||
      line.has([](std::string_view word) { return word.starts_with("__") || word == "asm"; });
  if (error.stage != Diagnostic::Stage::meaning || error.concerns_cuda || is_cuda_line ||
      line.file == nullptr || sources.mentions("__CUDA_ARCH__") ||
      host_compiler_command().size() > 1) {
    return false;
  }
  workarounds.refused.clear();
  workarounds.without_launches = true;
  const StagedBuild staged(request, sources, Target::cpu, workarounds, cache);
  Progress progress;
  for (const Unit& unit : staged.units()) {
    Arguments command = host_compiler_command() + staged.header_flags() + staged.request_flags();
    command += {"-fsyntax-only",
                "-w",
                "-fmax-errors=1",
                "-isystem",
                header_folder("cuda"),
                "-isystem",
                header_folder("compat/cpu"),
                "-x",
                unit.language == Language::c ? "c" : "c++"};
    if (unit.language != Language::c)
      command += {"-std=" + sources.standard(workarounds), "-Wno-narrowing"};
    if (unit.language == Language::cuda) {
      command += {"-include", header_folder("compat/host") / "device_stand_ins.h"};
    }
    staged.run(progress, command + Arguments{staged.source_of(unit)}, {header_folder("cuda")});
  }
  return !progress.failed;
}

}  // namespace warpgrade::compile
