// Builds with no device code of CUDA's: OpenCL host programs, and labs' own programs.

#include "compile/workshop.h"

namespace warpgrade::compile {
namespace {

/// Unoptimised, like a student's own build, so that a missing return does no more harm than there.
Arguments opencl_host_flags(Language language) {
  constexpr int kFirstGccThatTraps = 13;
  Arguments flags = lenient_flags(language);
  if (host_compiler_command().size() > 1) {
    flags += {"-fno-strict-return"};
  } else if (find_host_compiler()->major >= kFirstGccThatTraps) {
    flags += {"-fno-unreachable-traps"};
  }
  return flags + Arguments{"-w", "-O0", "-g1", "-DWB_USE_OPENCL"};
}

}  // namespace

Progress build_for_host(const Workshop& workshop) {
  const bool is_trusted = workshop.request().target == Target::trusted;
  const fs::path prefix = prefix_of(*find_host_compiler());
  Progress progress;
  for (const Unit& unit : workshop.units()) {
    // Without contraction, a reference gives the same answers on every processor.
    Arguments command =
        host_compiler_command() + workshop.header_flags() + workshop.request_flags() +
        Arguments{"-pthread", "-ffp-contract=off", "-idirafter", prefix / "include"};
    command += is_trusted ? Arguments{"-O2"} : opencl_host_flags(unit.language);
    if (unit.language == Language::c) {
      command += {"-x", "c"};
    } else {
      command += {"-x", "c++", "-std=" + workshop.sources().standard(workshop.lenience())};
    }
    command += {"-c", workshop.source_of(unit), "-o", workshop.scratch_file(unit, "o")};
    workshop.run(progress, command);
  }
  Arguments libraries = workshop.library_flags();
  if (!is_trusted) libraries += {"-L" + (prefix / "lib").string(), "-lOpenCL"};
  workshop.link(progress, host_compiler_command() + linker_flags() + Arguments{"-pthread"},
                libraries);
  return progress;
}

}  // namespace warpgrade::compile
