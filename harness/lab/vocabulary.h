#pragma once

// Every key and word of lab.yaml. Labs hold them, so none is ever renamed or removed. A test keeps
// labs/lab.schema.json in step with these lists.

#include <array>
#include <string_view>

namespace warpgrade::lab {

template <class... Word>
constexpr auto word_list(Word... words) {
  return std::array<std::string_view, sizeof...(Word)>{words...};
}

inline constexpr auto kLabKeys = word_list(
    "version", "title", "aliases", "language", "run", "hand_in", "function", "generator", "params",
    "inputs", "outputs", "limits", "cases", "findings", "kernel_work", "library_use", "rules",
    "speed", "solutions", "sources", "include", "defines", "libraries", "set", "from_starter",
    "reference", "must_print", "must_not_print", "manual", "deadline", "devices");
inline constexpr auto kInputKeys = word_list("file", "type");
inline constexpr auto kOutputKeys =
    word_list("file", "type", "compare", "absolute", "relative", "levels", "bounds", "checker",
              "picture", "from_kernels");
inline constexpr auto kLimitKeys = word_list("instructions", "time", "memory", "output");
inline constexpr auto kCaseKeys =
    word_list("name", "about", "hint", "points", "params", "seed", "secret", "backend", "args",
              "limits", "set", "must_print", "must_not_print");
inline constexpr auto kFindingKeys = word_list("severity", "cost");
inline constexpr auto kRuleKeys = word_list("name", "about", "hint", "points", "cases", "require");
inline constexpr auto kSpeedKeys = word_list(
    "name", "about", "points", "params", "args", "limits", "outputs", "baseline", "baseline_name",
    "zero_at", "full_at", "host_seconds", "bytes", "flops", "flips", "set");
inline constexpr auto kManualKeys = word_list("name", "about", "points");
inline constexpr auto kDeadlineKeys = word_list("due", "zone", "grace", "per_day", "at_most");
inline constexpr auto kSolutionKeys = word_list("file", "finding", "misses", "backend");

// Each in the order of its enum.
inline constexpr auto kLanguageWords = word_list("cuda", "opencl");
inline constexpr auto kBackendWords = word_list("any", "cpu", "gpu");
inline constexpr auto kTypeWords = word_list("int8", "uint8", "int32", "uint32", "int64", "uint64",
                                             "float32", "float64", "text", "image");
inline constexpr auto kCompareWords =
    word_list("exact", "tolerance", "bounds", "image", "lines", "checker");
inline constexpr auto kPictureWords =
    word_list("none", "histogram", "error-map", "lattice", "line", "image");
inline constexpr auto kLibraryUseWords = word_list("allow", "check", "forbid");
inline constexpr auto kSeverityWords = word_list("warning", "error");

}  // namespace warpgrade::lab
