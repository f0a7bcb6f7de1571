// Whose fault is a compiler's error? It is ours when the program asks for something real that we
// lack, and the student's otherwise.

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "compile/diagnostics.h"
#include "source/libraries.h"

namespace warpgrade::compile {
namespace {

constexpr const char* kUseGpuHint = "Grade it with --backend gpu, on a machine with an NVIDIA GPU.";

bool says_any(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return source::contains(message, phrase); });
}

std::optional<std::string_view> missing_header(std::string_view message) {
  std::string_view header;
  if (says_any(message, {"file not found", "cannot open source file"})) {
    const std::vector<std::string_view> quoted = quoted_in(message);
    if (!quoted.empty()) header = quoted.front();
  } else if (message.ends_with(": No such file or directory")) {
    header = message.substr(0, message.rfind(':'));
  }
  if (header.starts_with(kWithheldFolder)) header.remove_prefix(kWithheldFolder.size());
  return header.empty() ? std::nullopt : std::optional(header);
}

std::optional<std::string_view> unknown_name(std::string_view message) {
  const std::vector<std::string_view> quoted = quoted_in(message);
  const bool is_unknown =
      says_any(message, {"undeclared identifier", "unknown type name", "no member named",
                         "no template named", "no type named", "no namespace named", "is undefined",
                         "was not declared", "has not been declared", "does not name a type",
                         "is used but never defined"});
  return is_unknown && !quoted.empty() ? std::optional(quoted.front()) : std::nullopt;
}

bool includes_library(const Sources& sources, const source::Library& library) {
  return std::ranges::any_of(sources.headers(), [&](const std::string& header) {
    return source::library_of_header(header) == &library;
  });
}

std::optional<std::string> lack_of_header(std::string_view header, Target target) {
  const source::Library* library = source::library_of_header(header);
  const std::string_view feature =
      library != nullptr ? library->name : source::missing_cuda_feature(header);
  if (feature.empty()) return std::nullopt;
  const bool on_real_gpus = target == Target::cpu && (library == nullptr || library->from_nvidia);
  return fmt::format("{} <{}> ({})", on_real_gpus ? "the virtual GPU lacks" : "this machine lacks",
                     header, feature);
}

std::optional<std::string> lack_of_name(const Finding& error, std::string_view name,
                                        const Sources& sources, Target target) {
  const bool at_link = source::contains(error.message, "never defined");
  const bool is_wb_name = name.starts_with("wb") || name.starts_with("gpuTK");
  if (is_wb_name && sources.replaced_header_mentions(name)) {
    return fmt::format("'{}' is an addition to this course's wb.h, which Warpgrade's lacks", name);
  }
  const source::Library* library = source::library_of_word(name);
  if (library != nullptr && at_link && includes_library(sources, *library)) {
    return fmt::format("this machine cannot link '{}' ({})", name, library->name);
  }
  if (target != Target::cpu) return std::nullopt;
  const std::string_view feature = source::missing_cuda_feature(name);
  if (feature.empty()) return std::nullopt;
  return fmt::format("the virtual GPU lacks '{}' ({})", name, feature);
}

bool is_dynamic_parallelism(std::string_view message) {
  return says_any(message, {"in __global__ function", "in __device__ function"}) &&
         says_any(message, {"reference to __global__ function", "__host__ function 'cuda",
                            "__host__ function '__cuda"});
}

/// What nvcc is known to accept, at least on Windows, without one being installed to ask.
bool only_clang_refuses(const Finding& error, const Sources& sources) {
  // nvcc skips a shared variable's constructor, but refuses an initialiser too.
  if (source::contains(error.message, "initialization is not supported for __shared__")) {
    return !sources.line_has(error.place, [](std::string_view text) { return text == "="; });
  }
  return says_any(
      error.message,
      {"cannot jump from this goto", "jump to label", "through variadic function",
       "to variadic function", "character too large for enclosing",
       "variable-sized object may not be initialized", "cast from pointer to smaller type",
       "in __host__ __device__ function", "missing 'typename' prior to"});
}

std::optional<std::string> lack_behind(const Finding& error, const Sources& sources,
                                       Target target) {
  if (const auto header = missing_header(error.message)) return lack_of_header(*header, target);
  if (const auto name = unknown_name(error.message))
    return lack_of_name(error, *name, sources, target);
  if (is_dynamic_parallelism(error.message)) {
    return "the virtual GPU lacks dynamic parallelism (CUDA calls and launches inside a kernel)";
  }
  if (only_clang_refuses(error, sources)) {
    return "nvcc can accept this, but the compiler used here does not: " + error.message;
  }
  return std::nullopt;
}

std::string hint_for(std::string_view message) {
  if (missing_header(message)) return "Check the name, and that the file was handed in.";
  if (says_any(message, {"expected ';'", "expected a \";\""})) {
    return "A semicolon is missing here, or at the end of the line before.";
  }
  if (says_any(message, {"not configured", "must be configured"})) {
    return "Launch a kernel as name<<<blocks, threads>>>(arguments).";
  }
  if (says_any(message, {"reference to __host__", "calling a __host__ function"})) {
    return "A kernel can use only functions and variables that are marked __device__.";
  }
  if (unknown_name(message)) return "Check the spelling, and that it is declared before this line.";
  return "Fix the first error first: later ones often follow from it.";
}

}  // namespace

std::vector<Finding> assign_blame(std::vector<Finding> errors, const Sources& sources,
                                  Target target) {
  std::vector<Finding> unsupported;
  for (Finding& error : errors) {
    if (auto lack = lack_behind(error, sources, target)) {
      const bool needs_gpu = lack->starts_with("the virtual GPU");
      error = {.kind = Kind::unsupported,
               .place = error.place,
               .message = std::move(*lack),
               .hint = needs_gpu ? kUseGpuHint : ""};
      const auto is_same = [&](const Finding& other) { return other.message == error.message; };
      if (std::ranges::none_of(unsupported, is_same)) unsupported.push_back(error);
    } else if (error.hint.empty() && error.kind == Kind::compile_error) {
      error.hint = hint_for(error.message);
    }
  }
  if (!unsupported.empty()) return unsupported;
  // An error with no line of the student's is most likely an echo of one that has a line.
  const auto is_students = [](const Finding& error) { return error.kind == Kind::compile_error; };
  if (std::ranges::any_of(errors, is_students)) std::erase_if(errors, std::not_fn(is_students));
  return errors;
}

}  // namespace warpgrade::compile
