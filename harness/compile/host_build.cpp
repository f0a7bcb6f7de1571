// Builds with no device code of CUDA's: OpenCL host programs, and labs' own programs.

#include "compile/staged_build.h"

namespace warpgrade::compile {

Progress build_with_host_compiler(const StagedBuild& staged, Arguments (*flags_for)(Language),
                                  const Arguments& libraries) {
  const fs::path prefix = prefix_of(*find_host_compiler());
  Progress progress;
  for (const Unit& unit : staged.units()) {
    // Without contraction, a reference gives the same answers on every processor.
    Arguments command =
        host_compiler_command() + staged.header_flags() + staged.request_flags() +
        Arguments{"-pthread", "-ffp-contract=off", "-idirafter", prefix / "include"};
    command += flags_for(unit.language);
    if (unit.language == Language::c) {
      command += {"-x", "c"};
    } else {
      command += {"-x", "c++", "-std=" + staged.sources().standard(staged.workarounds())};
    }
    command += {"-c", staged.source_of(unit), "-o", staged.scratch_file(unit, "o")};
    staged.run(progress, command);
  }
  staged.link(progress, host_compiler_command() + linker_flags() + Arguments{"-pthread"},
              staged.library_flags() + libraries);
  return progress;
}

/// On Arm, g++ would fuse multiplications and make char unsigned, and a lab's data would differ.
const Arguments kTrustedFlags{"-O2", "-ffp-contract=off", "-fsigned-char", "-ffunction-sections"};

const Recipe kTrustedRecipe{Target::trusted, [](const StagedBuild& staged) {
                              // A supplied helper that the driver never calls may need CUDA.
                              return build_with_host_compiler(
                                  staged, [](Language) { return kTrustedFlags; },
                                  {"-Wl,--gc-sections"});
                            }};

}  // namespace warpgrade::compile
