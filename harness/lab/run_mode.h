#pragma once

// The ways to run a case. Only the first input and the first output travel in a way of their own:
// any others are files of the working folder. run/modes.cpp carries out each inlet and outlet.

#include <array>
#include <string_view>

namespace warpgrade::lab {

enum class Inlet { file, standard_input, wb_arguments };
enum class Outlet { file, standard_output, wb_solution, own_check };

struct RunMode {
  std::string_view name;  ///< labs hold it, so it never changes
  Inlet inlet = Inlet::file;
  Outlet outlet = Outlet::file;
  bool needs_driver = false;  ///< which has main(), and calls the student's functions
};

/// The first is the default.
inline constexpr auto kRunModes = std::to_array<RunMode>({
    {"wb", Inlet::wb_arguments, Outlet::wb_solution},
    {"files", Inlet::file, Outlet::file},
    {"stdio", Inlet::standard_input, Outlet::standard_output},
    {"function", Inlet::file, Outlet::file, true},
    {"self-check", Inlet::file, Outlet::own_check},
});

inline constexpr auto kRunWords = [] {
  std::array<std::string_view, kRunModes.size()> words{};
  for (size_t i = 0; i < words.size(); ++i) words[i] = kRunModes[i].name;
  return words;
}();

}  // namespace warpgrade::lab
